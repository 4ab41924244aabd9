"""Any natural-language-inference model as its makers published it: full precision, and no adapter."""

from collections.abc import Sequence
from pathlib import Path

import torch
from sentence_transformers import CrossEncoder

from inference.entailment.trimming import trim_evidence
from inference.entailment.types import Entailment, EntailmentRequest

_MOST_TOKENS = 512
_SPECIAL_TOKENS = 4
_NOT_READ = Entailment(support=-10.0)


class PublishedModel:
    version = "none"

    def __init__(self, folder: Path) -> None:
        self._model = CrossEncoder(str(folder), model_kwargs={"dtype": torch.float32}, local_files_only=True)
        labels = {label.lower(): index for index, label in self._model.config.id2label.items()}
        if "entailment" not in labels or len(labels) < 2:
            raise ValueError(f"its labels are {sorted(labels)}, but 'entailment' and another are needed")
        self._label = labels["entailment"]
        self._room = min(self._model.tokenizer.model_max_length, _MOST_TOKENS) - _SPECIAL_TOKENS

    def read(self, requests: Sequence[EntailmentRequest]) -> list[Entailment]:
        pairs = [self._pair(request) for request in requests]
        supports = iter(self.supports([pair for pair in pairs if pair]))
        return [Entailment(next(supports)) if pair else _NOT_READ for pair in pairs]

    def supports(self, pairs: list[tuple[str, str]]) -> list[float]:
        """For each premise and hypothesis, the log-odds of entailment."""
        logits = self._model.predict(pairs, activation_fn=torch.nn.Identity(), show_progress_bar=False)
        return [float(torch.tensor(row).softmax(0)[self._label].logit(1e-6)) for row in logits]

    def _pair(self, request: EntailmentRequest) -> tuple[str, str] | None:
        """None for a claim that would be cut short, since its last words could say anything."""
        hypothesis = f"{request.question} {request.claim}".strip()
        room = self._room - self._length(hypothesis)
        if room < self._room // 2:
            return None
        return trim_evidence(request.evidence, hypothesis, self._length, room), hypothesis

    def _length(self, text: str) -> int:
        return len(self._model.tokenizer(text, add_special_tokens=False, verbose=False)["input_ids"])
