"""A verdict as it is stored."""

from dataclasses import replace
from typing import Any

import msgspec

from grounding.verifier.verdict import ClaimResult, Finding, Verdict

# Rules whose finding said that the source has it otherwise, in verdicts from before claims had a status.
REFUTING = frozenset(
    {"value", "value_field", "rate", "starting_point", "comparator", "party", "force", "negation", "connective", "term"}
)


def verdict_json(verdict: Verdict) -> Any:
    return msgspec.json.decode(msgspec.json.encode(verdict))


def load_verdict(content: Any) -> Verdict:
    """Verdicts are sealed, so one whose claims were stored with no status gets them here, from its findings."""
    verdict = msgspec.convert(content, Verdict)
    if "provisional" in content:
        return verdict
    of_answer = [finding for finding in verdict.findings if not finding.field]
    fields = tuple(replace(each, claims=_with_statuses(each.claims, list(each.findings))) for each in verdict.fields)
    return replace(verdict, claims=_with_statuses(verdict.claims, of_answer), fields=fields)


def _with_statuses(claims: tuple[ClaimResult, ...], findings: list[Finding]) -> tuple[ClaimResult, ...]:
    # Sign-off is asked only for what is proven.
    doubts = [finding for finding in findings if finding.rule != "sign_off"]
    return tuple(_with_status(claim, [doubt for doubt in doubts if _is_about(doubt, claim)]) for claim in claims)


def _is_about(finding: Finding, claim: ClaimResult) -> bool:
    return finding.start < claim.end and claim.start < max(finding.end, finding.start + 1)


def _with_status(claim: ClaimResult, doubts: list[Finding]) -> ClaimResult:
    if any(doubt.rule in REFUTING and not doubt.by_model for doubt in doubts):
        return replace(claim, status="refuted")
    if doubts or not claim.citations:
        return replace(claim, status="unproven")
    # Only a claim that the entailment model did not read had this signal.
    return replace(claim, status="proven", basis="source", proved_by="rules" if "held" in claim.signals else "model")
