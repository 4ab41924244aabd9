"""The frozen context of a run, laid out for its reviewer."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from django.utils.text import Truncator

from core.marking import marked
from grounding.runs.drafts import Draft
from grounding.runs.verdicts import citations_of
from grounding.verifier.verdict import Citation, Finding, Verdict
from ingestion.models import Document
from review.decisions.corrections import run_of
from review.decisions.findings import by_weight
from review.models import Task
from review.pages.sources import source_context, verdict_under_review

MOST_SHORTCUTS = 12


def workbench_context(task: Task) -> dict[str, Any]:
    run, stored = run_of(task), verdict_under_review(task)
    verdict, draft = stored.detail, Draft.from_json(stored.draft)
    findings = by_weight(verdict)
    places = _places(verdict, task.proposal.detail if task.proposal else None)
    sources = {citation.source for citation in (*places, *verdict.passages)}
    names = {str(pk): name for pk, name in Document.objects.filter(pk__in=sources).values_list("pk", "name")}
    claims = [(claim.start, claim.end, f"claim claim-{index}") for index, claim in enumerate(verdict.claims)]
    first = places[0] if places else None
    return {
        "run": run,
        "stored": stored,
        "draft": draft,
        "pieces": marked(draft.answer, [*claims, *_faults(findings, None)]),
        "rows": _rows(draft, verdict),
        "findings": [_finding(finding, draft, verdict) for finding in findings],
        "mendable": sum(finding.replacement is not None for finding in findings),
        "claims": [(claim, draft.answer[claim.start : claim.end]) for claim in verdict.claims],
        "places": list(_labelled(places[:MOST_SHORTCUTS], names)),
        "passages": [(passage, names.get(passage.source, "")) for passage in verdict.passages],
        "source": first and source_context(run, verdict, first.source, first.start, first.end),
        "waiting": task.referrals.count(),
    }


def _faults(findings: Iterable[Finding], field: str | None) -> list[tuple[int, int, str]]:
    return [(each.start, each.end, "unsure" if each.by_model else "wrong") for each in findings if each.field == field]


def _rows(draft: Draft, verdict: Verdict) -> list[dict[str, Any]]:
    results = {result.name: result for result in verdict.fields}
    return [
        {
            "field": field,
            "result": results.get(field.name),
            "pieces": marked(field.value, _faults(verdict.findings, field.name)),
        }
        for field in draft.fields
    ]


def _finding(finding: Finding, draft: Draft, verdict: Verdict) -> dict[str, Any]:
    field = next((field for field in draft.fields if field.name == finding.field), None)
    return {
        "finding": finding,
        "label": field and (field.label or field.name),
        "said": (field.value if field else draft.answer)[finding.start : finding.end],
        "place": finding.evidence and _widened(finding.evidence, verdict),
    }


def _widened(evidence: Citation, verdict: Verdict) -> Citation:
    """The cited passage that holds these words, so that they are read in their sentence."""
    around = (
        citation
        for citation in (*citations_of(verdict), *verdict.passages)
        if citation.source == evidence.source and citation.start <= evidence.start and evidence.end <= citation.end
    )
    return next(around, evidence)


def _places(verdict: Verdict, proposal: Verdict | None) -> list[Citation]:
    """Where to look, most telling first."""
    evidence = [_widened(finding.evidence, verdict) for finding in by_weight(verdict) if finding.evidence]
    places = [*evidence, *(citations_of(proposal) if proposal else ()), *citations_of(verdict)]
    return list({(place.source, place.start, place.end): place for place in places or verdict.passages}.values())


def _labelled(places: list[Citation], names: dict[str, str]) -> Iterator[tuple[Citation, str, str]]:
    seen: Counter[str] = Counter()
    for place in places:
        label = place.article or Truncator(place.quote).chars(12)
        seen[label] += 1
        yield place, names.get(place.source, ""), label if seen[label] == 1 else f"{label} · {seen[label]}"
