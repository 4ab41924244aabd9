"""What a verdict means to a reviewer."""

from grounding.runs.generator_findings import is_remark
from grounding.runs.verdicts import citations_of
from grounding.verifier.verdict import Citation, Finding, Verdict

# These ask for a person to look; they do not say that anything is wrong.
REQUESTS_FOR_REVIEW = {"sign_off", "spread"}


def objections(verdict: Verdict) -> list[Finding]:
    """The findings that a release would overrule: those of rules, as against scores and a generator's doubts."""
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
