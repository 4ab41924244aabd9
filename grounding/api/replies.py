"""What an app may know of a run. Held text that the app did not write itself never passes through here."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any

from core.localization import localized
from grounding.generation.drafting.drafter import WARNINGS
from grounding.generation.drafting.values import as_json
from grounding.generation.results import Result, results_of
from grounding.models import Run, RunKind, RunStatus, StoredVerdict
from grounding.runs.generator_findings import is_remark
from grounding.runs.parts import standing_part
from grounding.runs.review_seam import ReviewSummary, desk
from grounding.runs.verdicts import claims_of, evidence_in
from grounding.verifier.verdict import Citation, ClaimResult, Finding, Provision
from ingestion.models import Document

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
    return {citation.source for citation in evidence_in(verdict.detail)}


def provisions_of(run: Run) -> tuple[Provision, ...]:
    """The documents' own words, so a held answer has them whoever wrote it. An extraction's would be its values."""
    verdict = _shown(run) or (run.verdict if run.kind == RunKind.ANSWER else None)
    return verdict.detail.provisions if verdict and run.status != RunStatus.WITHDRAWN else ()


def provisional_of(run: Run) -> str | None:
    part = standing_part(run)
    return part.answer or None if part else None


def shown_claims(run: Run) -> list[ClaimResult]:
    shown = _shown(run)
    return claims_of(run, shown) if shown else []


def _reply(run: Run, review: ReviewSummary | None, files: Files) -> dict[str, Any]:
    released = run.status == RunStatus.RELEASED
    shown = _shown(run)
    graded = shown or run.verdict
    return {
        "id": run.pk,
        "kind": run.kind,
        "status": run.status,
        "status_label": run.status_label,
        "snapshot": run.snapshot_id,
        "question": run.question,
        "metadata": run.metadata,
        "answer": shown.answer if released and shown else None,
        "quoted": released and run.quoted and shown is not None and shown.answer == run.draft["answer"],
        "released_by": run.released_by if released else None,
        "risk": graded and graded.risk,
        "confidence": graded and graded.confidence,
        "provisional": provisional_of(run),
        "claims": [_claim(claim, shown.answer, files) for claim in shown_claims(run)] if shown else [],
        "provisions": [{"role": each.role, **_citation(each.citation, files)} for each in provisions_of(run)],
        "findings": _findings(run, shown, files),
        "fields": [field_reply(result, files) for result in results_of(run)],
        "generation": _generation(run),
        "review": review and asdict(review),
        "policy_version": run.policy.number,
        "models": graded.detail.models if graded else {},
        "error": _cause(run.error),
        "outdated": _cause(run.outdated),
        "withdrawal": {"code": run.withdrawal, "message": run.get_withdrawal_display()} if run.withdrawal else None,
        "shadow": _shadow(run),
        "bulk": run.bulk_id,
        "retry_url": f"/api/v1/runs/{run.pk}/retry/" if run.status == RunStatus.FAILED else None,
        "repeats": run.repeats_id,
        "incident": run.incident or None,
        "created_at": run.created_at,
    }


def _claim(claim: ClaimResult, answer: str, files: Files) -> dict[str, Any]:
    return {
        "start": claim.start,
        "end": claim.end,
        "text": answer[claim.start : claim.end],
        "status": claim.status,
        "basis": claim.basis,
        "steps": [asdict(step) for step in claim.steps],
        "proved_by": claim.proved_by,
        "suggestion": claim.suggestion,
        "confidence": claim.confidence,
        "citations": [_citation(citation, files) for citation in claim.citations],
    }


def _shadow(run: Run) -> dict[str, Any] | None:
    if not run.shadow:
        return None
    forecast = run.forecast or {}
    return {
        "would_release": run.verdict and run.verdict.passed,
        "level": forecast.get("level"),
        "signatures_required": forecast.get("signatures_required", 0),
    }


def _cause(cause: dict[str, str] | None) -> dict[str, str] | None:
    return {"code": cause["code"], "message": localized(cause)} if cause else None


def _findings(run: Run, shown: StoredVerdict | None, files: Files) -> list[dict[str, Any]]:
    """Of a held draft's findings only the remarks are shown, whose fixed wording gives nothing away."""
    verdict = shown or run.verdict
    replies = []
    for finding in verdict.detail.findings if verdict else ():
        if is_remark(finding):
            replies.append(_finding(replace(finding, end=0, evidence=None), files))
        elif shown:
            replies.append(_finding(finding, files))
    return replies


def field_reply(result: Result, files: Files) -> dict[str, Any]:
    return {
        "name": result.name,
        "label": result.label,
        "status": result.status,
        "outcome": result.outcome,
        "value": result.value,
        "parsed": result.parsed and as_json(result.parsed),
        "confidence": result.confidence,
        "derived": result.derived,
        "possibly_incomplete": result.incomplete,
        "citations": [_citation(citation, files) for citation in result.citations],
    }


def _generation(run: Run) -> dict[str, Any] | None:
    if run.kind == RunKind.VERIFICATION:
        return None
    generation = run.generation
    template = generation.template
    return {
        "template": template and {"name": template.name, "version": template.number},
        "model": generation.model or None,
        "prompt_version": generation.prompt_version,
        "counts": generation.counts,
        "warnings": [{"code": code, "message": localized(WARNINGS[code])} for code in generation.warnings],
    }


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
