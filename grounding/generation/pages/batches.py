from typing import Any
from uuid import UUID

from django import forms
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from accounts.access import WORKERS, ProjectRequest, project_page
from accounts.models import Project
from core.errors import RefusedError
from grounding.generation.batches import load_batch, progress_of, retry_batch, start_batch
from grounding.generation.comparison import by_field, contrast
from grounding.generation.exports import EXTENSIONS, export, loaded_items, rows_of
from grounding.generation.library import AUTHORS, current_templates, load_template
from grounding.generation.previews import preview
from grounding.pages.scope_form import ScopeForm
from inference.llm import LlmError, LlmSettings

BATCHES_A_PAGE = 20
DOCUMENTS_A_PAGE = 25


class ExtractionForm(ScopeForm):
    template = forms.ChoiceField(label=_("Template"))

    def __init__(self, project: Project, data: Any, initial: dict[str, Any]) -> None:
        super().__init__(project, data, initial)
        self.fields["template"].choices = [(each.name, str(each)) for each in current_templates(project)]  # type: ignore[attr-defined]


@project_page(write=WORKERS)
def extractions(request: ProjectRequest) -> HttpResponse:
    project, context = request.project, {}
    form = ExtractionForm(project, request.POST or None, {"template": "contract", **request.GET.dict()})
    if form.is_valid():
        snapshot, document = form.cleaned_data["snapshot"], form.cleaned_data["document"]
        template, scope = load_template(project, form.cleaned_data["template"]), [UUID(document)] if document else []
        try:
            if "preview" not in request.POST:
                batch = start_batch(project, snapshot, template, actor=request.user, documents=scope)
                return redirect("batch", project.slug, batch.pk)
            if not scope:
                raise RefusedError("invalid", str(_("Choose one document to preview its prompts.")))
            context["prompts"] = preview(project, snapshot, scope, template=template, for_app=False)
        except RefusedError as refusal:
            form.add_error(None, refusal.message)
    batches = project.batches.select_related("template", "user", "api_key").order_by("-created_at")
    page = Paginator(batches, BATCHES_A_PAGE).get_page(request.GET.get("page"))
    return render(
        request,
        "generation/extractions.html",
        {
            "form": form,
            "may_start": request.membership.has(*WORKERS),
            "may_edit_templates": request.membership.has(*AUTHORS),
            "no_llm": None if LlmSettings.from_environment().is_set else LlmError("llm_not_set").message,
            "page": page,
            "batches": [(batch, progress_of(batch)) for batch in page],
            **context,
        },
    )


@project_page()
def batch_page(request: ProjectRequest, batch_id: UUID) -> HttpResponse:
    batch = load_batch(request.project, batch_id)
    page = Paginator(loaded_items(batch), DOCUMENTS_A_PAGE).get_page(request.GET.get("page"))
    context = {
        "batch": batch,
        "progress": (progress := progress_of(batch)),
        "statuses": sorted(progress.statuses.items()),
        "page": page,
        "rows": [(row, by_field(batch.template.detail, row.results)) for row in rows_of(batch, page)],
        "extensions": EXTENSIONS,
        "may_retry": progress.can_retry and request.membership.has(*WORKERS),
    }
    return render(request, "generation/batch.html", context)


@project_page()
def compare(request: ProjectRequest, batch_id: UUID) -> HttpResponse:
    batch = load_batch(request.project, batch_id)
    documents = [(str(pk), name) for pk, name in batch.items.values_list("document", "document__name")]
    known = [pk for pk, _name in documents]
    if len(known) < 2:
        raise Http404
    asked = (request.GET.get("a"), request.GET.get("b"))
    chosen = [pk if pk and pk in known else default for pk, default in zip(asked, known, strict=False)]
    first, second = rows_of(batch, (loaded_items(batch).get(document=UUID(pk)) for pk in chosen))
    context = {
        "batch": batch,
        "documents": documents,
        "pickers": [("a", chosen[0], first), ("b", chosen[1], second)],
        "contrasts": contrast(batch.template.detail, first.results, second.results),
    }
    return render(request, "generation/compare.html", context)


@project_page()
def results(request: ProjectRequest, batch_id: UUID, extension: str) -> HttpResponse:
    if extension not in EXTENSIONS:
        raise Http404
    return export(load_batch(request.project, batch_id), extension)


@project_page(write=WORKERS)
@require_POST
def retry(request: ProjectRequest, batch_id: UUID) -> HttpResponse:
    retry_batch(load_batch(request.project, batch_id), actor=request.user)
    return redirect("batch", request.project.slug, batch_id)
