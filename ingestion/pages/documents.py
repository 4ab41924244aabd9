"""The list of documents, where admins upload and seal."""

from typing import Any
from uuid import uuid4

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from accounts.access import ADMINS, ProjectRequest, project_page
from accounts.models import Project
from core.errors import RefusedError
from ingestion.documents.intake import add_documents, documents_of, uploaded_bytes
from ingestion.documents.standing import current_documents
from ingestion.models import Document, DocumentStatus, Source
from ingestion.snapshots.sealing import seal_snapshot

PAGE_SIZE = 100


class UploadForm(forms.Form):
    source = forms.ModelChoiceField(Source.objects.none(), label=_("Source"), empty_label=None)
    document_type = forms.CharField(label=_("Type (optional)"), max_length=60, required=False)

    def __init__(self, project: Project, data: Any) -> None:
        super().__init__(data)
        self.sources = project.sources.filter(revoked_at=None).order_by("pk")
        self.fields["source"].queryset = self.sources  # type: ignore[attr-defined]


@project_page()
def document_list(request: ProjectRequest) -> HttpResponse:
    form = UploadForm(request.project, request.POST or None)
    if form.is_valid():
        _upload(request, **form.cleaned_data)
        return redirect("documents", request.project.slug)
    documents = documents_of(request.project).order_by("-created_at")
    if words := request.GET.get("q", "").replace("\0", "").strip():
        documents = documents.filter(Q(name__icontains=words) | Q(reading__title__icontains=words))
    page = Paginator(documents, PAGE_SIZE).get_page(request.GET.get("page"))
    context = {"form": form, "page": page, "words": words}
    context["reading"] = any(document.status == DocumentStatus.READING for document in page)
    return render(request, "ingestion/documents.html" + ("#list" if request.htmx else ""), context)


def _upload(request: ProjectRequest, source: Source, document_type: str) -> None:
    added: list[Document] = []
    batch = uuid4()
    for upload in request.FILES.getlist("files"):
        try:
            content = uploaded_bytes(upload)
            added += add_documents(
                source, upload.name or "", content, actor=request.user, document_type=document_type, batch=batch
            )
        except RefusedError as refusal:
            messages.error(request, refusal.message)
    if added:
        messages.success(request, _("Files received: %d.") % len(added))
    elif not request.FILES:
        messages.error(request, _("Choose at least one file."))


class SealForm(forms.Form):
    documents = forms.ModelMultipleChoiceField(Document.objects.all())


@project_page(ADMINS)
@require_POST
def seal(request: ProjectRequest) -> HttpResponse:
    form = SealForm(request.POST)
    if "everything" in request.POST:
        chosen = list(current_documents(request.project).values_list("pk", flat=True))
    else:
        chosen = [document.pk for document in form.cleaned_data["documents"]] if form.is_valid() else []
    if not chosen:
        raise RefusedError("nothing_chosen", str(_("Tick at least one document to seal.")), 400)
    snapshot = seal_snapshot(request.project, chosen, actor=request.user)
    return redirect("snapshot", request.project.slug, snapshot.pk)
