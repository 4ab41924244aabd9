from typing import Any
from uuid import UUID

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from accounts.access import WORKERS, ProjectRequest, project_page
from core.errors import RefusedError
from grounding.generation.previews import preview
from grounding.generation.submissions import submit_generation
from grounding.pages.runs import run_context
from grounding.pages.scope_form import ScopeForm
from grounding.pages.try_it import ResultQuery
from grounding.runs.drafts import MAX_QUESTION_CHARACTERS
from grounding.runs.lifecycle import runs_of
from inference.llm import LlmSettings


class AskForm(ScopeForm):
    question = forms.CharField(
        label=_("Question"), max_length=MAX_QUESTION_CHARACTERS, widget=forms.Textarea({"rows": 3})
    )


@project_page(WORKERS, write=WORKERS)
def ask(request: ProjectRequest) -> HttpResponse:
    context: dict[str, Any] = {"has_llm": LlmSettings.from_environment().is_set}
    initial, query = request.GET.dict(), ResultQuery(request.GET)
    if query.is_valid() and (run := runs_of(request.project).filter(pk=query.cleaned_data["run"]).first()):
        initial = {"snapshot": run.snapshot_id, "question": run.question, "document": "".join(map(str, run.scope[:1]))}
        context |= run_context(run)
    form = AskForm(request.project, request.POST or None, initial)
    if form.is_valid():
        snapshot, document, question = (form.cleaned_data[name] for name in ("snapshot", "document", "question"))
        scope = [UUID(document)] if document else []
        try:
            if "preview" in request.POST:
                context["prompts"] = preview(request.project, snapshot, scope, question=question, for_app=False)
            else:
                run = submit_generation(request.project, snapshot, actor=request.user, question=question, scope=scope)
                return redirect(f"{request.path}?run={run.pk}")
        except RefusedError as refusal:
            form.add_error(None, refusal.message)
    return render(request, "generation/ask.html", {"form": form, **context})
