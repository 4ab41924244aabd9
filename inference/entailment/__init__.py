"""Asks the model that HCP_ENTAILMENT_MODEL names whether evidence supports a claim."""

import os
from collections.abc import Sequence
from typing import Protocol

from inference.entailment.types import Entailment, EntailmentRequest
from inference.hub import fingerprint, has_cuda, loads_model, locate, naming_failures

DEFAULT_MODEL = "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7"
# The weights that the adapter was trained for. Any other model runs as published.
ADAPTED_FINGERPRINT = "91716eac89a4e624"


class EntailmentModel(Protocol):
    version: str  # of the adapter

    def read(self, requests: Sequence[EntailmentRequest]) -> list[Entailment]: ...


def model_name() -> str:
    return os.environ.get("HCP_ENTAILMENT_MODEL") or DEFAULT_MODEL


def prepare() -> None:
    from inference.entailment.adapted import converted

    with naming_failures("entailment", model_name()):
        if fingerprint(folder := locate(model_name())) == ADAPTED_FINGERPRINT and not has_cuda():
            converted(folder)


@loads_model("entailment")
def load_model(name: str) -> EntailmentModel:
    folder = locate(name)
    if fingerprint(folder) == ADAPTED_FINGERPRINT:
        from inference.entailment.adapted import AdaptedModel

        return AdaptedModel(folder)
    from inference.entailment.published import PublishedModel

    return PublishedModel(folder)
