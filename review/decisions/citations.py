"""The verdict that a signature releases: every claim proven, and citing only what bears on it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from grounding.verifier.verdict import Citation, ClaimResult, Finding, Verdict
from review.decisions.findings import findings_on
from review.decisions.wording import bears_on, share_found
from review.decisions.work import Part, Place, Work


def place_key(citation: Citation) -> Place:
    return citation.source, citation.start, citation.end


def overlap(one: Citation, other: Citation) -> bool:
    return one.source == other.source and one.start < other.end and other.start < one.end


def bearing_citations(claim: ClaimResult, text: str, findings: Sequence[Finding]) -> list[Citation]:
    """The verifier cites the nearest passage even for a claim that it could not prove, however far off that is."""
    if claim.status == "no_assertion":
        return []
    if claim.status == "proven":
        return list(claim.citations)
    # A finding that names the right words has compared like with like.
    compared = [each.evidence for each in findings if each.evidence and each.replacement is not None]
    return [
        citation
        for citation in claim.citations
        if bears_on(citation.quote, text) or any(overlap(citation, each) for each in compared)
    ]


def recited(
    citations: Iterable[Citation], parts: Sequence[Part], passages: Mapping[Place, Citation]
) -> tuple[Citation, ...]:
    """What the reviewer cited for these parts, and then the rest, less what the reviewer removed."""
    added = [passages[place] for part in parts for place in part.cited if place in passages]
    removed = {place for part in parts for place in part.uncited}
    by_place = {place_key(each): each for each in (*added, *citations)}
    return tuple(each for place, each in by_place.items() if place not in removed)


def signed_verdict(work: Work, verdict: Verdict, passages: Mapping[Place, Citation]) -> Verdict:
    answer, spans, claims = work.answer, work.spans(), []
    for claim in verdict.claims:
        parts = [
            _part_for(claim, part, span, verdict, answer, passages)
            for part, span in zip(work.parts, spans, strict=True)
            if (part.cited or part.uncited) and span[0] < claim.end and claim.start < span[1]
        ]
        offered = bearing_citations(claim, answer[claim.start : claim.end], findings_on(claim, verdict))
        claims.append(replace(as_signed(claim), citations=recited(offered, parts, passages)))
    by_name = {part.field: part for part in work.parts}
    fields = tuple(
        replace(
            field,
            citations=recited(field.citations, [by_name[field.name]], passages),
            claims=tuple(map(as_signed, field.claims)),
        )
        for field in verdict.fields
    )
    return replace(verdict, claims=tuple(claims), fields=fields, provisional=None)


def as_signed(claim: ClaimResult) -> ClaimResult:
    if claim.status in ("proven", "no_assertion"):
        return claim
    return replace(claim, status="proven", proved_by="reviewer", suggestion=None)


def _part_for(
    claim: ClaimResult,
    part: Part,
    span: tuple[int, int],
    verdict: Verdict,
    answer: str,
    passages: Mapping[Place, Citation],
) -> Part:
    """A reviewer's words may make several claims. Each passage that was cited goes to the one most like it."""
    rivals = [each for each in verdict.claims if span[0] < each.end and each.start < span[1]]

    def likest(place: Place) -> ClaimResult:
        return max(rivals, key=lambda each: share_found(answer[each.start : each.end], passages[place].quote))

    return replace(part, cited=tuple(place for place in part.cited if place in passages and likest(place) is claim))
