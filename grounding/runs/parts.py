"""The proven part of a held draft, which its app may have while the rest waits for review."""

from collections.abc import Iterator
from dataclasses import replace

from grounding.models import Run, StoredVerdict
from grounding.runs.drafts import Draft
from grounding.runs.verdicts import objection_to
from grounding.verifier.gate import highest
from grounding.verifier.verdict import ClaimResult, Verdict


def proven_part(held: StoredVerdict) -> tuple[Draft, Verdict]:
    """The provisional text and the fields that passed, with a verdict on just those. The draft may be empty."""
    verdict = held.detail
    passed = {result.name: result for result in verdict.fields if result.passed}
    fields = tuple(field for field in Draft.from_json(held.draft).fields if field.name in passed)
    part = Draft(verdict.provisional or "", fields=fields)
    claims = tuple(_claims_in(part.answer, held))
    stated = [passed[field.name] for field in fields if field.value.strip()]
    confidences = [*(claim.confidence for claim in claims), *(result.confidence for result in stated)]
    risk = highest(result.risk for result in stated)
    return part, Verdict(True, min(confidences, default=0.0), risk, claims, (), (), verdict.models, (*passed.values(),))


def _claims_in(provisional: str, held: StoredVerdict) -> Iterator[ClaimResult]:
    position = 0
    for claim in held.detail.claims:
        words = held.answer[claim.start : claim.end]
        if claim.status in ("proven", "no_assertion") and (start := provisional.find(words, position)) >= 0:
            position = start + len(words)
            yield replace(claim, start=start, end=position)


def standing_part(run: Run) -> StoredVerdict | None:
    """What a held run has released, for as long as its sources stand."""
    if run.is_partly_released and run.release and objection_to(run, run.release.detail) is None:
        return run.release
    return None
