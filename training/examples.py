"""Turns written cases into the inputs that the verifier really gives its models."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from grounding.verifier import MemoryCorpus, Policy, Source, Submission
from grounding.verifier.provers.builtin.examination import Examination, Examined, examine
from grounding.verifier.provers.builtin.recall import recall_by_meaning
from grounding.verifier.provers.builtin.scoring import ScoreRequest
from inference.overlap import overlap
from training.casebook import TWIN, Span, WrittenCase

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
    opens: bool = False  # the first claim of its answer


def labelled_claims(case: WrittenCase) -> Iterator[tuple[Examined, tuple[Span, ...]]]:
    """Each claim whose label is known, with its wrong words. A twin's other claims are those of its right answer."""
    claims = examine_case(case, case.source).claims
    marked = [(claim, _marked_in(claim, case.wrong)) for claim in claims]
    has_culprit = any(wrong for _, wrong in marked)
    return ((claim, wrong) for claim, wrong in marked if case.supported or wrong or (has_culprit and case.kind != TWIN))


def examples_of(case: WrittenCase) -> Iterator[Example]:
    for claim, wrong in labelled_claims(case) if case.kind not in _NOT_FOR_THE_MODEL else ():
        # A right claim with a value that its evidence lacks would teach the model to pass such values.
        if claim.request and (wrong or all(finding.rule != "value" for finding in claim.findings)):
            blamed = tuple(span for span in wrong if span[0] < span[1] and case.kind != "off_question")
            kind = case.kind if case.supported or wrong else "paraphrase"
            opens = claim.comparison.previous is None
            yield Example(claim.request, not wrong, kind, case.document, blamed, opens)


def without_evidence(case: WrittenCase) -> Iterator[Example]:
    """A right one-claim answer, checked against its source with the sentence that it rests on cut out."""
    claims = examine_case(case, case.source).claims if case.supported else []
    if len(claims) != 1 or not (original := claims[0].request):
        return
    best = claims[0].comparison.evidence.core[0]
    text = best.source.reading.text
    # The gloss of parties and the rules' signals are worked out again for what is left.
    for claim in examine_case(case, text[: best.start] + text[best.end :]).claims:
        before = overlap(original.claim, original.evidence)
        if claim.request and overlap(original.claim, claim.request.evidence) < _CLEARLY_WORSE * before:
            yield Example(replace(claim.request, copied=False), False, "no_evidence", case.document)


def examine_case(case: WrittenCase, source: str) -> Examination:
    return examine(Submission(case.answer, case.question, _corpus(source)), Policy(), recall_by_meaning)


@lru_cache(maxsize=8)
def _corpus(source: str) -> MemoryCorpus:
    return MemoryCorpus([Source.from_text("0", source)])


def _marked_in(claim: Examined, spans: Sequence[Span]) -> tuple[Span, ...]:
    """An empty mark shows where words were left out."""
    positions = claim.comparison.written.positions
    inside = ([at for at, position in enumerate(positions) if start <= position < end] for start, end in spans)
    gaps = (positions.index(start) for start, end in spans if start == end and start in positions)
    return (*((found[0], found[-1] + 1) for found in inside if found), *((at, at) for at in gaps))
