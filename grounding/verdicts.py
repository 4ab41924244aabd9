"""Getting a verdict on a run's draft, and storing it."""

from dataclasses import replace
from typing import Any

import msgspec

from audit.hashing import canonical_sha256
from audit.log import record
from grounding.corpus import corpus_for
from grounding.drafts import Draft
from grounding.models import Run, StoredVerdict
from grounding.verifier import Policy, verify
from grounding.verifier.verdict import Citation, Finding, Verdict
from ingestion import standing
from ingestion.reading.bilingual import Bilingual

STANDING_RULE = "standing"


def judge(run: Run, draft: Draft, policy: Policy) -> Verdict:
    """Slow: runs the models, so call it in a worker and outside any transaction."""
    statements = [run.question, draft.answer, *(field.value for field in draft.fields)]
    corpus = corpus_for(run.snapshot, run.scope, statements)
    return verify(draft.answer, run.question, corpus, policy, citations=draft.citations, fields=draft.fields)


def citations_of(verdict: Verdict) -> list[Citation]:
    claimed = [citation for claim in verdict.claims for citation in claim.citations]
    return claimed + [citation for field in verdict.fields for citation in field.citations]


def objection_to(run: Run, verdict: Verdict) -> Bilingual | None:
    spans = [(citation.source, citation.start, citation.end) for citation in citations_of(verdict)]
    return standing.objection(run.snapshot_id, spans, historical=run.historical)


def with_standing(run: Run, draft: Draft, verdict: Verdict) -> Verdict:
    """Hold a verdict whose sources can no longer be relied on."""
    if (objection := objection_to(run, verdict)) is None:
        return verdict
    finding = Finding(STANDING_RULE, objection, 0, len(draft.answer), "high")
    fields = tuple(replace(field, passed=False) for field in verdict.fields)
    return replace(verdict, passed=False, risk="high", findings=(*verdict.findings, finding), fields=fields)


def verdict_json(verdict: Verdict) -> Any:
    return msgspec.json.decode(msgspec.json.encode(verdict))


def verdict_sha256(stored: StoredVerdict) -> str:
    covered = {
        "run": str(stored.run_id),
        "policy": stored.policy_id,
        "draft": stored.draft,
        "verdict": stored.content,
    }
    return canonical_sha256(covered)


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
