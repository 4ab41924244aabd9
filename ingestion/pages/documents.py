"""The list of documents, where admins upload and seal."""

from django import forms
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.access import ADMINS, ProjectRequest, project_page
from core.errors import RefusedError
from ingestion.documents.intake import documents_of
from ingestion.documents.progress import import_progress
from ingestion.models import Document
from ingestion.pages.upload import UploadForm, upload
from ingestion.snapshots.sealing import seal_current, seal_snapshot

PAGE_SIZE = 100


@project_page()
def document_list(request: ProjectRequest) -> HttpResponse:
    form = UploadForm(request.project, request.POST or None, request.GET.get("source"))
    if form.is_valid():
        upload(request, **form.cleaned_data)
        # The page's script sends `paths`, and loads the page itself once the last files are in.
        return HttpResponse(status=204) if "paths" in request.POST else redirect("documents", request.project.slug)
    documents = documents_of(request.project).select_related("amends").order_by("-created_at")
    if words := request.GET.get("q", "").replace("\0", "").strip():
        documents = documents.filter(Q(name__icontains=words) | Q(reading__title__icontains=words))
    page = Paginator(documents, PAGE_SIZE).get_page(request.GET.get("page"))
    context = {"form": form, "page": page, "words": words, "progress": import_progress(request.project)}
    return render(request, "ingestion/documents.html" + ("#list" if request.htmx else ""), context)


class SealForm(forms.Form):
    documents = forms.ModelMultipleChoiceField(Document.objects.all(), required=False)
    # Under a name of their own, so that "Tick all" leaves them alone.
    superseded = forms.ModelMultipleChoiceField(Document.objects.all(), required=False)


@project_page(ADMINS)
@require_POST
def seal(request: ProjectRequest) -> HttpResponse:
    form = SealForm(request.POST)
    if "everything" in request.POST:
        snapshot = seal_current(request.project, actor=request.user)
    elif form.is_valid() and (chosen := [document.pk for ticked in form.cleaned_data.values() for document in ticked]):
        snapshot = seal_snapshot(request.project, chosen, actor=request.user)
    else:
        raise RefusedError("nothing_chosen", _("Tick at least one document to seal."), 400)
    return redirect("snapshot", request.project.slug, snapshot.pk)
