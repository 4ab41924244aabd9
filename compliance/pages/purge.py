from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django_htmx.http import HttpResponseClientRedirect

from accounts.access import ADMINS, ProjectRequest, project_page
from compliance.purge import FORESEEN_RUNS, copies_of, foreseen_reach, purge_document, purge_under_way
from grounding.models import Run, RunStatus
from ingestion.documents.intake import load_document
from ingestion.documents.versions import withdrawn_by_purge
from ingestion.models import Document, DocumentStatus

LISTED_RUNS = 100
SHORTEST_WORDS = 2


class WordsForm(forms.Form):
    words = forms.CharField(
        label=_("More words to erase"),
        help_text=_(
            "One a line, such as an illness or a nickname. "
            "Text that has one is erased too, unless another document has it as well."
        ),
        required=False,
        max_length=2000,
        widget=forms.Textarea({"rows": 2}),
    )

    def clean_words(self) -> list[str]:
        words = [line.strip() for line in self.cleaned_data["words"].splitlines() if line.strip()]
        if short := next((each for each in words if len(each) < SHORTEST_WORDS), None):
            message = _("“%s” is too short: it would match text that has nothing to do with the file.")
            raise forms.ValidationError(message % short)
        return words


@project_page(ADMINS)
def purge(request: ProjectRequest, document_id: UUID) -> HttpResponse:
    document = load_document(request.project, document_id)
    if document.status == DocumentStatus.PURGED:
        messages.success(request, _("%s has been purged.") % document.name)
        url = reverse("document", args=[request.project.slug, document.pk])
        return HttpResponseClientRedirect(url) if request.htmx else redirect(url)
    if order := purge_under_way(document):
        context = {"document": document, "done": order.runs_done, "total": request.project.runs.count()}
        return render(request, "compliance/purging.html", context)
    form = WordsForm(request.POST)
    words = form.cleaned_data["words"] if form.is_valid() else []
    if form.is_valid() and request.POST.get("understood") and "update" not in request.POST:
        if words == request.POST.getlist("listed_words"):
            purge_document(document, actor=request.user, words=words)
            return redirect(request.path)
        messages.warning(request, _("The words have changed. Look at the list again, then purge."))
    return render(request, "compliance/purge.html", {"form": form, "words": words} | _effects(document, words))


def _effects(document: Document, words: list[str]) -> dict[str, Any]:
    reach = foreseen_reach(document, words)
    runs = Run.objects.filter(pk__in=reach.resting)
    return {
        "document": document,
        "copies": copies_of(document).exclude(pk=document.pk),
        "earlier": withdrawn_by_purge(document),
        "runs": runs.count(),
        "listed": runs.order_by("-created_at")[:LISTED_RUNS],
        "counted_of": FORESEEN_RUNS if document.project.runs.count() > FORESEEN_RUNS else None,
        "touched": len(reach.touched),
        "released": runs.filter(Run.OUT).count(),
        "pending": runs.filter(status=RunStatus.PENDING_REVIEW, release=None).count(),
    }
