"""Lays out evidence, question and claim as the tokens that the entailment model reads."""

import math
from dataclasses import dataclass
from itertools import pairwise

from tokenizers import Tokenizer

from core.folding import fold
from inference.entailment.trimming import trim_evidence
from inference.entailment.types import EntailmentRequest

# Together with the three special tokens these stay within the model's 512.
MOST_EVIDENCE_TOKENS = 280
MOST_QUESTION_TOKENS = 72
MOST_CLAIM_TOKENS = 156


@dataclass(frozen=True, slots=True)
class Pair:
    """`[CLS] evidence [SEP] question claim [SEP]`."""

    ids: tuple[int, ...]
    hypothesis_start: int
    claim_spans: tuple[tuple[int, int], ...]  # where each token of the claim stands in its text

    @property
    def kept(self) -> list[int]:
        """The positions that the top layers go on reading: [CLS] and the hypothesis."""
        return [0, *range(self.hypothesis_start, len(self.ids))]

    @property
    def claim_rows(self) -> slice:
        return slice(-1 - len(self.claim_spans), -1)


def lay_out(request: EntailmentRequest, tokenizer: Tokenizer) -> list[Pair]:
    """One pair, or several for a claim too long to read at once: none of its words goes unread.

    The model reads folded text, so script, width, case and line wraps cannot change a score.
    """

    def ids_of(text: str) -> list[int]:
        return list(tokenizer.encode(fold(text).text, add_special_tokens=False).ids)

    first, separator = tokenizer.encode("").ids
    question = ids_of(request.question)[-MOST_QUESTION_TOKENS:]
    folded = fold(request.claim)
    claim = tokenizer.encode(folded.text, add_special_tokens=False)
    ids, spans = claim.ids, [folded.span(start, end) for start, end in claim.offsets]
    count = math.ceil(len(ids) / MOST_CLAIM_TOKENS)
    pairs = []
    for start, end in pairwise(len(ids) * part // max(count, 1) for part in range(count + 1)):
        words = f"{request.question} {request.claim[spans[start][0] : spans[end - 1][1]]}"
        evidence = trim_evidence(request.evidence, words, lambda text: len(ids_of(text)), MOST_EVIDENCE_TOKENS)
        premise = (first, *ids_of(evidence)[:MOST_EVIDENCE_TOKENS], separator)
        hypothesis = (*question, *ids[start:end], separator)
        pairs.append(Pair(premise + hypothesis, len(premise), tuple(spans[start:end])))
    return pairs
