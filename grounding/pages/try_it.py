from uuid import UUID

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from accounts.access import WORKERS, ProjectRequest, project_page
from core.errors import RefusedError
from grounding.pages.runs import run_context
from grounding.pages.scope_form import ScopeForm
from grounding.runs import drafts
from grounding.runs.lifecycle import runs_of, submit_run


class TryForm(ScopeForm):
    question = forms.CharField(
        label=_("Question (optional)"), max_length=drafts.MAX_QUESTION_CHARACTERS, required=False
    )
    answer = forms.CharField(
        label=_("Answer to check"),
        max_length=drafts.MAX_ANSWER_CHARACTERS,
        widget=forms.Textarea({"rows": 7, "class": "legal"}),
    )


class ResultQuery(forms.Form):
    run = forms.UUIDField()


@project_page(WORKERS, write=WORKERS)
def try_it(request: ProjectRequest) -> HttpResponse:
    query = ResultQuery(request.GET)
    run = runs_of(request.project).filter(pk=query.cleaned_data["run"]).first() if query.is_valid() else None
    initial = request.GET.dict()
    if run:
        initial = {"snapshot": run.snapshot_id, "question": run.question, "answer": run.draft["answer"]}
        initial["document"] = str(run.scope[0]) if run.scope else ""
    form = TryForm(request.project, request.POST or None, initial)
    if form.is_valid():
        asked = form.cleaned_data
        try:
            run = submit_run(
                request.project,
                asked["snapshot"],
                drafts.Draft(asked["answer"].replace("\r\n", "\n")),
                actor=request.user,
                question=asked["question"],
                scope=[UUID(asked["document"])] if asked["document"] else [],
            )
        except RefusedError as refusal:
            form.add_error(None, refusal.message)
        else:
            return redirect(f"{request.path}?run={run.pk}")
    return render(request, "grounding/try.html", {"form": form, **(run_context(run) if run else {})})
