"""What a purge leaves of a verdict."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from compliance.traces import Traces
from core.bilingual import Bilingual
from grounding.runs.verdicts import STANDING_RULE
from grounding.verifier.verdict import Citation, ClaimResult, FieldResult, Finding, Verdict


@dataclass(frozen=True)
class VerdictErasure:
    """`key` is the purged document's, and `notice` says that it was purged."""

    key: str
    traces: Traces
    notice: Bilingual

    def emptied(self, verdict: Verdict) -> Verdict:
        finding = Finding(STANDING_RULE, self.notice, 0, 0, verdict.risk)
        return Verdict(verdict.passed, verdict.confidence, verdict.risk, (), (finding,), (), verdict.models)

    def proved_any(self, verdict: Verdict) -> bool:
        """What the document proves, it says too, in whatever words."""
        proven = [claim for claim in verdict.claims if claim.status == "proven"]
        parts: list[ClaimResult | FieldResult] = [*proven, *(field for field in verdict.fields if field.passed)]
        return any(self._cites(part.citations) for part in parts)

    def without_document(self, verdict: Verdict) -> Verdict:
        return replace(
            verdict,
            claims=self._claims(verdict.claims, verdict.findings),
            findings=self._findings(verdict.findings, verdict.claims, verdict.fields),
            fields=tuple(map(self._field, verdict.fields)),
            passages=self._others(verdict.passages),
            provisions=tuple(each for each in verdict.provisions if each.citation.source != self.key),
            provisional=None if self.traces.are_in(verdict.provisional) else verdict.provisional,
        )

    def _field(self, field: FieldResult) -> FieldResult:
        findings, claims = self._findings(field.findings, (), [field]), self._claims(field.claims, field.findings)
        return replace(field, citations=self._others(field.citations), findings=findings, claims=claims)

    def _claims(self, claims: Iterable[ClaimResult], findings: Iterable[Finding]) -> tuple[ClaimResult, ...]:
        against = [finding.evidence for finding in findings if finding.evidence]

        def kept(claim: ClaimResult) -> ClaimResult:
            if self._cites([*claim.citations, *against]) or self.traces.are_in(claim.suggestion):
                claim = replace(claim, suggestion=None)
            if self._cites(claim.citations):
                claim = replace(claim, citations=self._others(claim.citations), steps=())
            return claim

        return tuple(map(kept, claims))

    def _findings(
        self, findings: Iterable[Finding], claims: Iterable[ClaimResult], fields: Iterable[FieldResult]
    ) -> tuple[Finding, ...]:
        """A message quotes the source that its claim was compared with, even if it names no evidence."""
        spans = [(claim.start, claim.end) for claim in claims if self._cites(claim.citations)]
        names = {field.name for field in fields if self._cites(field.citations)}

        def tells(finding: Finding) -> bool:
            if self.traces.are_in([finding.message.zh, finding.message.en, finding.replacement]):
                return True
            if finding.evidence:
                return finding.evidence.source == self.key
            if finding.field:
                return finding.field in names
            return any(start < finding.end and finding.start < end for start, end in spans)

        return tuple(
            replace(each, message=self.notice, evidence=None, replacement=None) if tells(each) else each
            for each in findings
        )

    def _cites(self, citations: Iterable[Citation]) -> bool:
        return any(citation.source == self.key for citation in citations)

    def _others(self, citations: Iterable[Citation]) -> tuple[Citation, ...]:
        return tuple(citation for citation in citations if citation.source != self.key)
