from dataclasses import dataclass
from typing import Any

import msgspec

from grounding.verifier import Field, SuppliedCitation

MAX_ANSWER_CHARACTERS = 20_000
MAX_QUESTION_CHARACTERS = 4_000
MAX_CITATIONS = MAX_FIELDS = 200


@dataclass(frozen=True)
class Draft:
    """Everything that someone asserts, before it is proven."""

    answer: str
    citations: tuple[SuppliedCitation, ...] = ()
    fields: tuple[Field, ...] = ()

    @classmethod
    def from_json(cls, stored: Any) -> "Draft":
        return msgspec.convert(stored, cls)

    def to_json(self) -> Any:
        return msgspec.json.decode(msgspec.json.encode(self))
