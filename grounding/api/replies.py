"""What an app may know of a run. Held text that the app did not write itself never passes through here."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from grounding.desk import ReviewSummary, desk
from grounding.drafts import Draft
from grounding.models import Run, RunKind, RunStatus, StoredVerdict
from grounding.verifier.verdict import Citation, Finding
from ingestion.models import Document
from ingestion.wording import localized

# Name and file hash, by document id.
Files = Mapping[str, tuple[str, str]]


def run_replies(runs: Sequence[Run]) -> list[dict[str, Any]]:
    reviews = desk().summaries([run for run in runs if run.status == RunStatus.PENDING_REVIEW])
    verdicts = [verdict for run in runs for verdict in (run.verdict, run.release) if verdict]
    cited = {document for verdict in verdicts for document in _documents_in(verdict)}
    documents = Document.objects.filter(pk__in=cited).values_list("pk", "name", "sha256")
    files = {str(pk): (name, sha256) for pk, name, sha256 in documents}
    return [_reply(run, reviews.get(run.pk), files) for run in runs]


def _shown(run: Run) -> StoredVerdict | None:
    """The verdict whose details the app may see."""
    if run.status == RunStatus.RELEASED:
        return run.release
    return run.verdict if run.kind == RunKind.VERIFICATION else None


def _documents_in(verdict: StoredVerdict) -> set[str]:
    evidence = {finding.evidence.source for finding in verdict.detail.findings if finding.evidence}
    return evidence | set(map(str, verdict.cited_documents))


def _reply(run: Run, review: ReviewSummary | None, files: Files) -> dict[str, Any]:
    released = run.status == RunStatus.RELEASED
    shown = _shown(run)
    graded = shown or run.verdict
    return {
        "id": run.pk,
        "kind": run.kind,
        "status": run.status,
        "status_label": run.get_status_display(),
        "snapshot": run.snapshot_id,
        "question": run.question,
        "answer": shown.answer if released and shown else None,
        "released_by": run.released_by if released else None,
        "risk": graded and graded.risk,
        "confidence": graded and graded.confidence,
        "claims": _claims(shown, files) if shown else [],
        "findings": [_finding(finding, files) for finding in shown.detail.findings] if shown else [],
        "fields": _fields(run, released, files),
        "review": review and asdict(review),
        "policy_version": run.policy.number,
        "models": graded.detail.models if graded else {},
        "error": run.error and {"code": run.error["code"], "message": localized(run.error)},
        "created_at": run.created_at,
    }


def _claims(verdict: StoredVerdict, files: Files) -> list[dict[str, Any]]:
    return [
        {
            "start": claim.start,
            "end": claim.end,
            "text": verdict.answer[claim.start : claim.end],
            "confidence": claim.confidence,
            "citations": [_citation(citation, files) for citation in claim.citations],
        }
        for claim in verdict.detail.claims
    ]


def _fields(run: Run, released: bool, files: Files) -> list[dict[str, Any]]:
    """A proven field stands while others wait for review."""
    verdict = run.release if released else run.verdict
    if verdict is None:
        return []
    values = {field.name: field.value for field in Draft.from_json(verdict.draft).fields}
    replies = []
    for field in verdict.detail.fields:
        stands = released or (field.passed and run.status == RunStatus.PENDING_REVIEW)
        replies.append(
            {
                "name": field.name,
                "status": RunStatus.RELEASED if stands else run.status,
                "value": values[field.name] if stands else None,
                "citations": [_citation(citation, files) for citation in field.citations] if stands else [],
            }
        )
    return replies


def _finding(finding: Finding, files: Files) -> dict[str, Any]:
    return {
        "rule": finding.rule,
        "message": localized(finding.message),
        "field": finding.field,
        "start": finding.start,
        "end": finding.end,
        "risk": finding.risk,
        "evidence": finding.evidence and _citation(finding.evidence, files),
    }


def _citation(citation: Citation, files: Files) -> dict[str, Any]:
    name, sha256 = files[citation.source]
    return {
        "document": citation.source,
        "document_name": name,
        "sha256": sha256,
        "page": citation.page,
        "path": citation.path,
        "article": citation.article,
        "start": citation.start,
        "end": citation.end,
        "quote": citation.quote,
        "similarity": citation.similarity,
        "ocr": citation.ocr,
    }
