"""Getting a verdict on a run's draft, and storing it."""

from dataclasses import replace
from typing import Any

import msgspec

from audit.hashing import canonical_sha256
from audit.log import record
from core.bilingual import Bilingual
from grounding.models import Run, RunStatus, StoredVerdict
from grounding.runs.corpus import corpus_for
from grounding.runs.drafts import Draft
from grounding.runs.generator_findings import NO_EVIDENCE, WITHDRAWN_BEFORE, Remarks, remark, with_remarks
from grounding.runs.role_fields import as_defined
from grounding.verifier import Policy, verify
from grounding.verifier.verdict import Citation, FieldResult, Finding, Verdict
from ingestion.documents import standing
from ingestion.snapshots.integrity import check_cited

STANDING_RULE = "standing"


def judge(run: Run, draft: Draft, policy: Policy) -> Verdict:
    """Slow: runs the models, so call it in a worker and outside any transaction."""
    stated = [field for field in draft.fields if field.value.strip()]
    if draft.is_empty:
        verdict = Verdict(False, 0.0, "low", (), (remark(NO_EVIDENCE),))
    else:
        # Quotations do not claim to answer the question. Search has judged their relevance.
        question = "" if run.quoted and draft.answer == run.draft["answer"] else run.question
        corpus = corpus_for(run.snapshot, run.scope, [run.question, draft.answer, *(field.value for field in stated)])
        verdict = verify(
            draft.answer,
            question,
            corpus,
            policy,
            citations=draft.citations,
            fields=[as_defined(field, corpus) for field in stated],
        )
        check_cited(run.snapshot_id, _spans(verdict))
    results = {result.name: result for result in verdict.fields}
    blank = FieldResult(name="", passed=not draft.is_empty, confidence=0.0, risk="low", citations=(), findings=())
    fields = tuple(results.get(field.name) or replace(blank, name=field.name) for field in draft.fields)
    return replace(verdict, fields=fields)


def first_verdict(run: Run, draft: Draft, policy: Policy) -> Verdict:
    """Slow. Only the first verdict carries the generator's remarks: a reviewer's own text is judged without them."""
    return with_remarks(draft, judge(run, draft, policy), msgspec.convert(run.remarks, Remarks))


def citations_of(verdict: Verdict) -> list[Citation]:
    claimed = [citation for claim in verdict.claims for citation in claim.citations]
    return claimed + [citation for field in verdict.fields for citation in field.citations]


def _spans(verdict: Verdict) -> list[tuple[str, int, int]]:
    return [(citation.source, citation.start, citation.end) for citation in citations_of(verdict)]


def objection_to(run: Run, verdict: Verdict) -> Bilingual | None:
    return standing.objection(run.snapshot_id, _spans(verdict), historical=run.historical)


def with_standing(run: Run, draft: Draft, verdict: Verdict) -> Verdict:
    """Hold a verdict whose sources can no longer be relied on."""
    if (objection := objection_to(run, verdict)) is None:
        return verdict
    return _held(verdict, Finding(STANDING_RULE, objection, 0, len(draft.answer), "high"))


def with_history(run: Run, draft: Draft, verdict: Verdict) -> Verdict:
    """Hold what was released once and taken back: the verifier would only make the same mistake again."""
    withdrawn = Run.objects.filter(snapshot=run.snapshot_id, status=RunStatus.WITHDRAWN, question=run.question)
    releases = withdrawn.filter(release__draft__answer=draft.answer).values_list("release__draft", flat=True)
    if not any(Draft.from_json(release).values == draft.values for release in releases):
        return verdict
    return _held(verdict, replace(remark(WITHDRAWN_BEFORE), end=len(draft.answer), risk="high"))


def _held(verdict: Verdict, finding: Finding) -> Verdict:
    fields = tuple(replace(field, passed=False) for field in verdict.fields)
    return replace(verdict, passed=False, risk="high", findings=(*verdict.findings, finding), fields=fields)


def verdict_json(verdict: Verdict) -> Any:
    return msgspec.json.decode(msgspec.json.encode(verdict))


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
