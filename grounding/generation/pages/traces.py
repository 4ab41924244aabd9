from uuid import UUID

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from accounts.access import WORKERS, ProjectRequest, project_page
from grounding.generation.models import Exchange
from grounding.runs.lifecycle import load_run
from grounding.runs.repeats import retry_run

PAGE_SIZE = 10


@project_page()
def prompts(request: ProjectRequest, run_id: UUID) -> HttpResponse:
    run = load_run(request.project, run_id)
    if request.htmx:
        return render(request, "generation/run_trace.html", {"run": run})
    page = Paginator(Exchange.objects.filter(generation=run.pk), PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "generation/prompts.html", {"run": run, "page": page})


@project_page(write=WORKERS)
@require_POST
def retry(request: ProjectRequest, run_id: UUID) -> HttpResponse:
    again = retry_run(load_run(request.project, run_id), actor=request.user)
    return redirect("run", request.project.slug, again.pk)
