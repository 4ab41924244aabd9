from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from accounts.access import ADMINS, ProjectRequest, project_page
from compliance.purge import copies_of, foreseen_reach, purge_document
from grounding.models import Run, RunStatus
from ingestion.documents.intake import load_document
from ingestion.documents.versions import withdrawn_by_purge
from ingestion.models import DocumentStatus

LISTED_RUNS = 100


@project_page(ADMINS)
def purge(request: ProjectRequest, document_id: UUID) -> HttpResponse:
    document = load_document(request.project, document_id)
    if document.status == DocumentStatus.PURGED:
        return redirect("document", request.project.slug, document.pk)
    if request.POST.get("understood"):
        purge_document(document, actor=request.user)
        messages.success(request, _("%s has been purged.") % document.name)
        return redirect("document", request.project.slug, document.pk)
    reach = foreseen_reach(document)
    runs = Run.objects.filter(pk__in=reach.resting)
    context = {
        "document": document,
        "copies": copies_of(document).exclude(pk=document.pk),
        "earlier": withdrawn_by_purge(document),
        "runs": runs.count(),
        "listed": runs.order_by("-created_at")[:LISTED_RUNS],
        "touched": len(reach.touched),
        "released": runs.filter(Run.OUT).count(),
        "pending": runs.filter(status=RunStatus.PENDING_REVIEW, release=None).count(),
    }
    return render(request, "compliance/purge.html", context)
