"""Turns written cases into the inputs that the verifier really gives its models."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from grounding.verifier import MemoryCorpus, Policy, Source, Submission
from grounding.verifier.provers.builtin.examination import Examination, Examined, examine
from grounding.verifier.provers.builtin.recall import recall_by_meaning
from grounding.verifier.provers.builtin.scoring import ScoreRequest
from inference.overlap import overlap
from training.casebook import Span, WrittenCase

# These are wrong in a citation or in a quotation's exactness, which the model is never shown.
_NOT_FOR_THE_MODEL = {"article_ref", "misquote", "spliced_quote"}
# Evidence found after the best sentence is removed must be clearly worse, or it may support the claim too.
_CLEARLY_WORSE = 0.7


@dataclass(frozen=True, slots=True)
class Example:
    request: ScoreRequest
    supported: bool
    kind: str
    document: str
    wrong: tuple[Span, ...] = ()  # in the claim; empty where no words in particular are to blame
    held_by_rule: bool = False


def examples_of(case: WrittenCase) -> Iterator[Example]:
    """A wrong answer has one error, so its other claims are right."""
    if case.kind in _NOT_FOR_THE_MODEL:
        return
    examination = _examine(case, case.source)
    for claim in examination.claims:
        wrong = _marked_in(claim, case.wrong)
        is_right = case.supported or not wrong
        if claim.request and (case.supported or wrong or _is_blamed_elsewhere(case, examination)):
            blamed = () if case.kind == "off_question" else wrong
            kind = case.kind if is_right == case.supported else "paraphrase"
            yield Example(claim.request, is_right, kind, case.document, blamed, bool(claim.findings))


def without_evidence(case: WrittenCase) -> Iterator[Example]:
    """A right one-claim answer, checked against its source with the sentence that it rests on cut out."""
    claims = _examine(case, case.source).claims if case.supported else []
    if len(claims) != 1 or not (original := claims[0].request):
        return
    best = claims[0].comparison.evidence.core[0]
    text = best.source.reading.text
    # The gloss of parties and the rules' signals are worked out again for what is left.
    for claim in _examine(case, text[: best.start] + text[best.end :]).claims:
        before = overlap(original.claim, original.evidence)
        if claim.request and overlap(original.claim, claim.request.evidence) < _CLEARLY_WORSE * before:
            request = replace(claim.request, copied=False)
            yield Example(request, False, "no_evidence", case.document, (), bool(claim.findings))


def _examine(case: WrittenCase, source: str) -> Examination:
    return examine(Submission(case.answer, case.question, _corpus(source)), Policy(), recall_by_meaning)


@lru_cache(maxsize=8)
def _corpus(source: str) -> MemoryCorpus:
    return MemoryCorpus([Source.from_text("0", source)])


def _marked_in(claim: Examined, spans: Sequence[Span]) -> tuple[Span, ...]:
    positions = claim.comparison.written.positions
    inside = ([at for at, position in enumerate(positions) if start <= position < end] for start, end in spans)
    return tuple((found[0], found[-1] + 1) for found in inside if found)


def _is_blamed_elsewhere(case: WrittenCase, examination: Examination) -> bool:
    return any(_marked_in(claim, case.wrong) for claim in examination.claims)
