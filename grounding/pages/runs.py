from typing import Any
from uuid import UUID

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render

from accounts.access import ProjectRequest, project_page
from grounding.models import Run, RunStatus
from grounding.pages.answer_html import answer_html, answer_text
from grounding.pages.verdict_view import verdict_view
from grounding.runs.lifecycle import load_run
from grounding.runs.parts import standing_part
from grounding.runs.review_seam import desk

PAGE_SIZE = 50
EXCERPT_CHARACTERS = 400


@project_page()
def run_list(request: ProjectRequest) -> HttpResponse:
    runs = request.project.runs.order_by("-created_at")
    if (status := request.GET.get("status")) in RunStatus.values:
        runs = runs.filter(status=status)
    page = Paginator(runs.prefetch_related("verdict", "release"), PAGE_SIZE).get_page(request.GET.get("page"))
    rows = [(run, excerpt_of(run)) for run in page]
    context = {"page": page, "rows": rows, "status": status, "statuses": RunStatus.choices}
    return render(request, "grounding/runs.html", context)


def excerpt_of(run: Run) -> str:
    answer = run.release.answer if run.release and run.released_by else run.draft["answer"]
    return answer_text(answer[:EXCERPT_CHARACTERS])


@project_page()
def run_page(request: ProjectRequest, run_id: UUID) -> HttpResponse:
    run = load_run(request.project, run_id)
    if request.htmx:
        run.wait(5)
    return render(request, "grounding/run.html", {"metadata": run.metadata.items(), **run_context(run)})


def run_context(run: Run) -> dict[str, Any]:
    """What grounding/run_result.html shows."""
    context: dict[str, Any] = {"run": run}
    if run.verdict:
        context["first"] = verdict_view(run, run.verdict)
        context["review"] = desk().summaries([run]).get(run.pk)
    else:
        context["unchecked"] = answer_html(run.draft["answer"])
    if run.release and run.released_by and run.release_id != run.verdict_id:
        context["final"] = verdict_view(run, run.release)
    if (part := standing_part(run)) and part.answer:
        context["provisional"] = answer_html(part.answer)
    return context
