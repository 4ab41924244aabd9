"""Makes wrong conclusions by code: a reply turned round, and a true answer to another question."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from rapidfuzz.distance import Postfix

from inference.overlap import overlap
from training.examples import Example

# Two questions whose evidence has more in common than this may well have the same answer.
_SHARED_EVIDENCE = 0.5


def conclusion_variants(examples: Sequence[Example]) -> Iterator[list[Example]]:
    """Each wrong example comes with the right one that it was made from."""
    by_document = defaultdict(list)
    for example in examples:
        if example.supported and example.opens and example.request.question:
            by_document[example.document].append(example)
    for related in by_document.values():
        for example in related:
            if wrong := _turned(example) or _misdirected(example, related):
                yield [example, wrong]
    # The first question of another document is about something else altogether.
    for related, others in pairwise(by_document.values()):
        if wrong := _misdirected(related[-1], others[:1]):
            yield [related[-1], wrong]


def _turned(right: Example) -> Example | None:
    claim, opposite = right.request.claim, right.request.opposite
    if not opposite:
        return None
    end = len(opposite) - Postfix.similarity(claim, opposite)
    request = replace(right.request, claim=opposite, opposite=claim)
    return replace(right, request=request, supported=False, kind="wrong_conclusion", wrong=((0, max(end, 1)),))


def _misdirected(right: Example, related: Sequence[Example]) -> Example | None:
    """Under the likest question that rests on other text."""
    request = right.request
    others = [
        each.request.question
        for each in related
        if max(overlap(each.request.evidence, request.evidence), overlap(request.evidence, each.request.evidence))
        < _SHARED_EVIDENCE
    ]
    if not others:
        return None
    question = max(others, key=lambda other: overlap(other, request.question))
    return replace(right, request=replace(request, question=question), supported=False, kind="off_question")
