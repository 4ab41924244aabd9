from typing import Any
from uuid import UUID

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render

from accounts.access import ProjectRequest, project_page
from core.marking import marked
from grounding.models import Run, RunStatus, StoredVerdict
from grounding.rule_titles import rule_title
from grounding.runs.drafts import Draft
from grounding.runs.lifecycle import load_run
from grounding.runs.review_seam import desk
from grounding.runs.verdicts import citations_of

PAGE_SIZE = 50


@project_page()
def run_list(request: ProjectRequest) -> HttpResponse:
    runs = request.project.runs.order_by("-created_at")
    if (status := request.GET.get("status")) in RunStatus.values:
        runs = runs.filter(status=status)
    page = Paginator(runs.prefetch_related("verdict", "release"), PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "grounding/runs.html", {"page": page, "status": status, "statuses": RunStatus.choices})


@project_page()
def run_page(request: ProjectRequest, run_id: UUID) -> HttpResponse:
    run = load_run(request.project, run_id)
    if request.htmx:
        run.wait(5)
    return render(request, "grounding/run.html", run_context(run))


def run_context(run: Run) -> dict[str, Any]:
    """What grounding/run_result.html shows."""
    context: dict[str, Any] = {"run": run}
    if run.verdict:
        context["first"] = _shown(run, run.verdict)
        context["review"] = desk().summaries([run]).get(run.pk)
    if run.release and run.release_id != run.verdict_id:
        context["final"] = _shown(run, run.release)
    return context


def _shown(run: Run, stored: StoredVerdict) -> dict[str, Any]:
    verdict = stored.detail
    documents = run.snapshot.documents.filter(pk__in={citation.source for citation in citations_of(verdict)})
    names = {str(pk): name for pk, name in documents.values_list("pk", "name")}
    values = {field.name: field for field in Draft.from_json(stored.draft).fields}
    wrong = [(finding.start, finding.end, "wrong") for finding in verdict.findings if not finding.field]
    return {
        "stored": stored,
        "pieces": marked(stored.answer, wrong),
        "findings": [(rule_title(each.rule), values.get(each.field or ""), each) for each in verdict.findings],
        "fields": [(values[field.name], field) for field in verdict.fields if field.name in values],
        "citations": [(names.get(citation.source), citation) for citation in dict.fromkeys(citations_of(verdict))],
    }
