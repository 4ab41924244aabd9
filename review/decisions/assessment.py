"""Where each part of a reviewer's text stands: what is in doubt, what it would cite, and what is at stake."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from grounding.runs.generator_findings import NO_EVIDENCE, is_remark
from grounding.verifier.gate import highest
from grounding.verifier.verdict import Citation, ClaimResult, Finding, Risk, Verdict
from review.decisions.citations import bearing_citations, recited
from review.decisions.corrections import apply_edits
from review.decisions.findings import by_weight, claim_of, mendable, risk_of, touches
from review.decisions.wording import substance
from review.decisions.work import WHOLE, Part, Place, Work, words_of


@dataclass(frozen=True)
class Assessment:
    """The offsets of `claims` and `findings` count from the start of the part."""

    index: int
    part: Part
    claims: tuple[ClaimResult, ...]
    findings: tuple[Finding, ...]
    # What was found against it as it came.
    held_for: tuple[Finding, ...]
    citations: tuple[Citation, ...]
    # Words that reviewers once signed in place of these.
    signed_wording: str | None = None

    @property
    def needs_ruling(self) -> bool:
        return bool(self.findings or self.part.is_changed or self.part.cited or self.part.uncited)

    @property
    def is_open(self) -> bool:
        return self.needs_ruling and self.part.ruling != "accepted" and (bool(self.findings) or not self.part.ruling)

    @property
    def risk(self) -> Risk:
        return highest([self._risk_of_change(), *map(risk_of, self.findings)])

    @property
    def needs_reason(self) -> bool:
        """A change that the source bears out has its reason in the source."""
        return self.risk == "high" and bool(self.findings)

    @property
    def suggestion(self) -> str | None:
        """Words that would put it right: those signed before, the source's values, or a rewording that has passed."""
        text = self.part.text
        values = [(each.start, each.end, each.replacement or "") for each in mendable(self.findings)]
        rewordings = [_rewording(each, each.suggestion) for each in self.claims if each.suggestion]
        for edits in (values, rewordings):
            edits = [(max(start, 0), min(end, len(text)), words) for start, end, words in edits]
            if self.findings and text and (words := self.signed_wording or apply_edits(text, text, edits)) != text:
                return words
        return None

    def _risk_of_change(self) -> Risk:
        part, before = self.part, highest(map(risk_of, self.held_for))
        if not part.is_changed:
            return "low"
        if part.is_struck:
            # Nothing doubtful leaves, but what is left may mislead without it.
            return "medium" if before != "low" or substance(part.was) else "low"
        risk: Risk = "high" if substance(part.was) != substance(part.text) else before
        return "medium" if risk == "high" and part.text == self.signed_wording else risk


def _rewording(claim: ClaimResult, words: str) -> tuple[int, int, str]:
    """A claim may start back in a lead-in or a list mark. Its rewording then has those too, and the part has not."""
    return claim.start, claim.end, words[slice(*words_of(words, 0, len(words)))] if claim.start < 0 else words


def assess(
    work: Work,
    held: Verdict,
    checked: Verdict | None,
    passages: Mapping[Place, Citation],
    wordings: Mapping[int, str],
) -> list[Assessment]:
    """Until the text is `checked`, an unchanged part stands as it did when it was `held`."""
    before, now = work.original_spans(), work.spans()
    held_for = _findings_by_part(work, held, before)
    found = _findings_by_part(work, checked, now) if checked else held_for
    is_supplied = any(part.is_changed for part in work.parts)
    assessments = []
    for index, part in enumerate(work.parts):
        is_known = checked is not None or part.text == part.was
        findings = [each for each in found[index] if is_known and not is_remark(each)]
        # Only the first verdict has these, and an edit elsewhere does not answer them.
        remarks = [each for each in held_for[index] if is_remark(each) and not part.is_changed]
        findings += [each for each in remarks if not (is_supplied and each.rule == NO_EVIDENCE)]
        claims = _claims_of(part, checked or held, (now if checked else before)[index]) if is_known else ()
        offered = _offered(part, checked or held, claims, findings) if is_known else []
        citations = recited(offered, [part], passages) if part.text.strip() else ()
        known = (claims, tuple(findings), tuple(held_for[index]), citations)
        assessments.append(Assessment(index, part, *known, wordings.get(index)))
    return assessments


def _findings_by_part(work: Work, verdict: Verdict, spans: Sequence[tuple[int, int]]) -> list[list[Finding]]:
    by_part: list[list[Finding]] = [[] for _ in work.parts]
    fields = {part.field: index for index, part in enumerate(work.parts) if part.kind == "field"}
    for finding in by_weight(verdict):
        index = fields.get(finding.field, WHOLE) if finding.field else _part_marked(finding, work, verdict, spans)
        start = spans[index][0] if work.parts[index].in_answer else 0
        by_part[index].append(replace(finding, start=finding.start - start, end=finding.end - start))
    return by_part


def _part_marked(finding: Finding, work: Work, verdict: Verdict, spans: Sequence[tuple[int, int]]) -> int:
    """Of the parts that its claim lies in, the last that it marks, with a claim or an edit before mere markup."""
    touched = [index for index, (start, end) in enumerate(spans) if start < end and touches(finding, start, end)]
    # Words of a lead-in or a heading are mended there, and not in the claim that is read under it.
    if len(touched) == 1 and work.parts[touched[0]].is_lead_in:
        return touched[0]
    if claim := claim_of(finding, verdict):
        inside = [index for index, (start, end) in enumerate(spans) if max(start, claim.start) < min(end, claim.end)]
        worded = [index for index in inside if work.parts[index].kind == "claim" or work.parts[index].is_changed]
        touched = [index for index in worded if index in touched] or worded or touched
    elif any(work.parts[index].kind == "claim" for index in touched):
        return WHOLE
    return touched[-1] if touched else WHOLE


def _claims_of(part: Part, verdict: Verdict, span: tuple[int, int]) -> tuple[ClaimResult, ...]:
    if part.kind == "field":
        return next((field.claims for field in verdict.fields if field.name == part.field), ())
    start, end = span
    if start == end or (part.kind == "gap" and not part.is_lead_in):
        return ()
    inside = (claim for claim in verdict.claims if claim.start < end and start < claim.end)
    return tuple(replace(claim, start=claim.start - start, end=claim.end - start) for claim in inside)


def _offered(
    part: Part, verdict: Verdict, claims: Iterable[ClaimResult], findings: Sequence[Finding]
) -> list[Citation]:
    if part.kind == "field":
        return [citation for field in verdict.fields if field.name == part.field for citation in field.citations]
    return [
        citation
        for claim in claims
        for citation in bearing_citations(claim, part.text[max(claim.start, 0) : claim.end], findings)
    ]
