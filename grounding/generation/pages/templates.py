from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from accounts.access import ProjectRequest, project_page
from core.errors import RefusedError
from grounding.generation.drafting.template import Template
from grounding.generation.library import AUTHORS, current_templates, save_template
from grounding.generation.models import TemplateVersion
from grounding.generation.pages.template_forms import FieldForms, HeadForm, initial_of, wording_of


@project_page(AUTHORS)
def template_list(request: ProjectRequest) -> HttpResponse:
    return render(request, "generation/templates.html", {"templates": current_templates(request.project)})


@project_page(AUTHORS, write=AUTHORS)
def edit_template(request: ProjectRequest, name: str = "") -> HttpResponse:
    current_templates(request.project)
    versions = request.project.templates.filter(name=name).select_related("author").order_by("-number")
    newest = get_object_or_404(versions[:1]) if name else None
    start = _starting_point(request) or newest
    head = {"name": name, "after": newest.number if newest else 0}
    if start:
        head |= {"title_zh": start.detail.title.zh, "title_en": start.detail.title.en}
    form = HeadForm(request.POST or None, initial=head)
    form.fields["name"].disabled = bool(name)
    if request.method != "POST":
        fields = FieldForms(initial=[initial_of(spec) for spec in start.detail.fields] if start else [])
    elif "add" in request.POST:
        typed = request.POST.copy()
        count = FieldForms(typed).total_form_count()
        typed.update({"form-TOTAL_FORMS": str(count + 1), f"form-{count}-kind": "clause", f"form-{count}-most": "1"})
        fields = FieldForms(typed)
    elif (fields := FieldForms(request.POST)).is_valid() and form.is_valid():
        given = form.cleaned_data
        template = Template(wording_of(given, "title"), fields.specs)  # type: ignore[attr-defined]
        try:
            saved = save_template(
                request.project, given["name"], template, actor=request.user, after=given["after"], note=given["note"]
            )
        except RefusedError as refusal:
            form.add_error(None, refusal.message)
        else:
            messages.success(request, _("Saved as version %d.") % saved.number)
            return redirect("template", request.project.slug, saved.name)
    context = {"form": form, "fields": fields, "newest": newest, "start": start, "versions": versions}
    return render(request, "generation/template.html", context)


def _starting_point(request: ProjectRequest) -> TemplateVersion | None:
    """An earlier version to go back to, or another template to copy."""
    wanted = request.GET.get("from", "")
    return get_object_or_404(request.project.templates, pk=wanted[:18]) if wanted.isdecimal() else None
