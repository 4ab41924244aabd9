"""Getting a verdict on a run's draft, and storing it."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

import msgspec

from audit.hashing import canonical_sha256
from audit.log import record
from core.bilingual import Bilingual
from grounding.models import Releaser, Run, StoredVerdict
from grounding.runs.corpus import corpus_for
from grounding.runs.drafts import Draft
from grounding.runs.generator_findings import NO_EVIDENCE, Remarks, remark, with_remarks
from grounding.runs.role_fields import as_defined
from grounding.runs.verdict_json import verdict_json
from grounding.verifier import Policy, Submission, verify_many
from grounding.verifier.verdict import Citation, ClaimResult, FieldResult, Finding, Verdict
from grounding.verifier.verification import prove_as_before
from ingestion.documents import standing
from ingestion.snapshots.integrity import check_cited

STANDING_RULE = "standing"


def submission_of(run: Run, draft: Draft, *, as_now: bool = False) -> Submission:
    """What the verifier is asked about a draft of this run."""
    stated = [field for field in draft.fields if field.value.strip()]
    statements = [*run.earlier, run.question, draft.answer, *(field.value for field in stated)]
    corpus = corpus_for(run.snapshot, run.scope, statements, as_now=as_now)
    fields = [as_defined(field, corpus) for field in stated]
    return Submission(draft.answer, run.question, corpus, draft.citations, fields, run.earlier)


def judge(run: Run, draft: Draft, policy: Policy, *, as_now: bool = False) -> Verdict:
    """Slow: runs the models, so call it in a worker and outside any transaction.

    `as_now` is as for `corpus_for`. Such a verdict may cite text that no snapshot has sealed, so never store it.
    """
    if draft.is_empty:
        verdict = Verdict(False, 0.0, "low", (), (remark(NO_EVIDENCE),))
    else:
        submission = submission_of(run, draft, as_now=as_now)
        [verdict] = verify_many([submission], policy)
        if run.verdict and run.verdict.answer == draft.answer:
            verdict = prove_as_before(submission, verdict, policy, run.verdict.detail)
        if not as_now:
            check_cited(run.snapshot_id, spans_of(citations_of(verdict)))
    results = {result.name: result for result in verdict.fields}
    blank = FieldResult(name="", passed=not draft.is_empty, confidence=0.0, risk="low", citations=(), findings=())
    fields = tuple(results.get(field.name) or replace(blank, name=field.name) for field in draft.fields)
    return replace(verdict, fields=fields)


def first_verdict(run: Run, draft: Draft, policy: Policy) -> Verdict:
    return with_its_remarks(run, draft, judge(run, draft, policy))


def with_its_remarks(run: Run, draft: Draft, verdict: Verdict) -> Verdict:
    """Only the first verdict carries the generator's remarks: a reviewer's own text is judged without them."""
    return with_remarks(draft, verdict, msgspec.convert(run.remarks, Remarks))


def citations_of(verdict: Verdict) -> list[Citation]:
    claimed = [citation for claim in verdict.claims for citation in claim.citations]
    return claimed + [citation for field in verdict.fields for citation in field.citations]


def evidence_in(verdict: Verdict) -> list[Citation]:
    """All that it shows of its sources: for a claim, against one, or as governing the question."""
    against = [finding.evidence for finding in verdict.findings if finding.evidence]
    return [*citations_of(verdict), *against, *(provision.citation for provision in verdict.provisions)]


def spans_of(citations: Iterable[Citation]) -> list[standing.Span]:
    return [(citation.source, citation.start, citation.end) for citation in citations]


def objection_to(run: Run, verdict: Verdict, currency: standing.Currency | None = None) -> Bilingual | None:
    currency = currency or standing.Currency(historical=run.historical)
    return standing.objection(run.snapshot_id, spans_of(citations_of(verdict)), currency)


def with_standing(run: Run, draft: Draft, verdict: Verdict) -> Verdict:
    """Hold a verdict whose sources can no longer be relied on. Lapsed text is not offered as governing."""
    currency = standing.Currency(historical=run.historical)

    def has_lapsed(*citations: Citation) -> bool:
        return currency.objection(run.snapshot_id, spans_of(citations)) is not None

    verdict = replace(verdict, provisions=tuple(each for each in verdict.provisions if not has_lapsed(each.citation)))
    if (objection := objection_to(run, verdict, currency)) is None:
        return verdict
    finding = Finding(STANDING_RULE, objection, 0, len(draft.answer), "high", final=True)
    return held_whole(verdict, finding, doubts=lambda claim: has_lapsed(*claim.citations))


def held_whole(verdict: Verdict, finding: Finding, *, doubts: Callable[[ClaimResult], bool]) -> Verdict:
    """Hold every part of a draft, and take back the proof of each claim that the finding `doubts`."""
    return replace(
        verdict,
        passed=False,
        risk="high",
        findings=(*verdict.findings, finding),
        claims=tuple(_in_doubt(claim) if doubts(claim) else claim for claim in verdict.claims),
        fields=tuple(replace(field, passed=False) for field in verdict.fields),
        provisional=None,
    )


def _in_doubt(claim: ClaimResult) -> ClaimResult:
    if claim.status == "proven":
        claim = replace(claim, status="unproven", basis=None, proved_by=None)
    return replace(claim, suggestion=None)


def claims_of(run: Run, stored: StoredVerdict) -> list[ClaimResult]:
    """With what has become of them: a signature on the whole text settles each claim that was in doubt."""
    is_signed = run.released_by == Releaser.REVIEWER and stored.pk == run.release_id
    return [
        replace(claim, status="proven", proved_by="reviewer", suggestion=None)
        if is_signed and claim.status in ("refuted", "unproven")
        else claim
        for claim in stored.detail.claims
    ]


def covered_by(stored: StoredVerdict) -> dict[str, Any]:
    return {"run": str(stored.run_id), "policy": stored.policy_id, "draft": stored.draft, "verdict": stored.content}


def verdict_sha256(stored: StoredVerdict) -> str:
    return canonical_sha256(covered_by(stored))


def store_verdict(run: Run, draft: Draft, verdict: Verdict, policy_id: int) -> StoredVerdict:
    """Call inside `changing`."""
    stored = StoredVerdict(
        run=run,
        policy_id=policy_id,
        draft=draft.to_json(),
        content=verdict_json(verdict),
        passed=verdict.passed,
        confidence=verdict.confidence,
        risk=verdict.risk,
        rules=sorted({finding.rule for finding in verdict.findings}),
        cited_documents=sorted({citation.source for citation in citations_of(verdict)}),
    )
    stored.sha256 = verdict_sha256(stored)
    stored.save()
    facts = {"verdict": stored.pk, "sha256": stored.sha256, "passed": stored.passed, "rules": stored.rules}
    record(run.project_id, "verdict.stored", run, actor=None, **facts)
    return stored
