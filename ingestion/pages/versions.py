"""The part of a document's page that shows and changes its standing."""

from uuid import UUID

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from accounts.access import ProjectRequest, project_page
from core.errors import RefusedError
from ingestion.documents import versions
from ingestion.documents.intake import load_document
from ingestion.documents.standing import all_versions, current_documents
from ingestion.models import Document

MOST_OFFERED = 500
SIMPLE_ACTIONS = {
    "withdraw": versions.withdraw_document,
    "reinstate": versions.reinstate_document,
    "undo": versions.undo_supersession,
    "restore": versions.restore_version,
    "keep_apart": versions.keep_apart,
}


class StandingForm(forms.Form):
    action = forms.CharField()
    other = forms.UUIDField(required=False)
    document_type = forms.CharField(max_length=60, required=False)


@project_page()
def standing(request: ProjectRequest, document_id: UUID) -> HttpResponse:
    document = load_document(request.project, document_id)
    if request.method == "POST":
        form = StandingForm(request.POST)
        if not form.is_valid():
            raise RefusedError("invalid", " ".join(map(str, *list(form.errors.values())[:1])), 400)
        _act(request, document, **form.cleaned_data)
        return redirect("document", request.project.slug, document.pk)
    offered = current_documents(request.project).exclude(pk=document.pk).order_by("-created_at")
    context = {
        "document": document,
        "versions": all_versions(document),
        "offered": offered[:MOST_OFFERED],
        "snapshots": document.snapshots.order_by("-created_at")[:20],
    }
    return render(request, "ingestion/document_versions.html", context)


def _act(request: ProjectRequest, document: Document, action: str, other: UUID | None, document_type: str) -> None:
    if action in SIMPLE_ACTIONS:
        SIMPLE_ACTIONS[action](document, actor=request.user)
    elif action == "type":
        versions.set_type(document, document_type, actor=request.user)
    elif other and action == "supersedes":
        versions.supersede(load_document(request.project, other), document, actor=request.user)
    elif other and action == "superseded_by":
        versions.supersede(document, load_document(request.project, other), actor=request.user)
    else:
        raise RefusedError("invalid", _("Choose the other document."), 400)
