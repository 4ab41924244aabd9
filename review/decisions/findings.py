"""What a verdict means to a reviewer."""

from collections.abc import Sequence

from grounding.runs.generator_findings import is_remark
from grounding.runs.verdicts import STANDING_RULE, citations_of
from grounding.verifier import Field
from grounding.verifier.verdict import Citation, ClaimResult, Finding, Risk, Verdict

# These ask for a person to look; they do not say that anything is wrong.
REQUESTS_FOR_REVIEW = {"sign_off", "spread"}
# These doubt which document or provision a claim is from. Its values have been matched.
ABOUT_THE_PLACE = {"disagreement", "reference", "stitching"}
# These say that a claim lacks something, and nothing against the words that it has.
OMISSIONS = {"condition", "exception", "incomplete"}
LLM_OBJECTION = "judge"
ABOUT_THE_WHOLE = {STANDING_RULE, "citation", "custom", "logic", "rule_error", "sign_off", "stitching", "too_long"}


def risk_of(finding: Finding) -> Risk:
    """What is at stake in releasing against a finding. It is high only if a value, party, date or effect is."""
    if finding.rule in REQUESTS_FOR_REVIEW or (finding.final and finding.risk == "low"):
        return "medium"
    is_matched = finding.rule in ABOUT_THE_PLACE and not finding.final
    return "medium" if is_matched and finding.risk == "high" else finding.risk


def mendable(findings: Sequence[Finding]) -> list[Finding]:
    """Those whose replacement may be offered. Words that are also a wrong sum, or another contract's, stay wrong."""
    beyond = [each for each in findings if each.replacement is None and not (each.by_model or each.rule in OMISSIONS)]
    return [
        each
        for each in findings
        if each.replacement is not None
        and not any(other.field == each.field and other.start < each.end and each.start < other.end for other in beyond)
    ]


def touches(finding: Finding, start: int, end: int) -> bool:
    """Whether a finding marks words of the answer in this span, or the place where words are missing."""
    if finding.field is not None or finding.end == 0:
        return False
    return (finding.start < end and start < finding.end) or start <= finding.start == finding.end <= end


def claim_of(finding: Finding, verdict: Verdict) -> ClaimResult | None:
    """None if it is about a field or the whole. One that starts back in a lead-in is about the claim it ends in."""
    touched = [claim for claim in verdict.claims if touches(finding, claim.start, claim.end)]
    if len(touched) > 1 and (finding.rule in {*ABOUT_THE_WHOLE, LLM_OBJECTION} or is_remark(finding)):
        return None
    doubted = [claim for claim in touched if claim.status in ("refuted", "unproven")]
    return (doubted or touched)[-1] if touched else None


def findings_on(claim: ClaimResult, verdict: Verdict) -> list[Finding]:
    near = (finding for finding in verdict.findings if touches(finding, claim.start, claim.end))
    return [finding for finding in near if claim_of(finding, verdict) is claim]


def field_label(field: Field) -> str:
    return field.label or field.name.replace("_", " ")


def objections(verdict: Verdict) -> list[Finding]:
    """The findings of rules, as against scores and a generator's doubts."""
    return [
        finding
        for finding in verdict.findings
        if not (finding.by_model or is_remark(finding) or finding.rule in REQUESTS_FOR_REVIEW)
    ]


def by_weight(verdict: Verdict) -> list[Finding]:
    """The findings, with the one that best explains the hold first."""
    firm = set(objections(verdict))
    return sorted(verdict.findings, key=lambda finding: (finding not in firm, finding.replacement is None))


def place_of(verdict: Verdict) -> Citation | None:
    """The passage that a verdict is most about: what a finding points to, else what is cited or was found."""
    evidence = [finding.evidence for finding in by_weight(verdict) if finding.evidence]
    return next(iter([*evidence, *citations_of(verdict), *verdict.passages]), None)
