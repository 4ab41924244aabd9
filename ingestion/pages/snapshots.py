"""Snapshots: what each seals, and who vouches for it."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Exists, OuterRef
from django.http import Http404, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.access import ProjectRequest, project_page
from audit.signing import public_keys
from core.errors import RefusedError
from core.localization import localized
from ingestion.anchoring.anchors import delay_of
from ingestion.anchoring.witnesses import Witnesses
from ingestion.documents.progress import Progress
from ingestion.models import Manifest, Snapshot, SnapshotStatus
from ingestion.snapshots.integrity import check_snapshot
from ingestion.snapshots.sealing import load_snapshot

PAGE_SIZE = 50
FAULTS_SHOWN = 10


def snapshot_or_404(request: ProjectRequest, snapshot_id: str) -> Snapshot:
    try:
        return load_snapshot(request.project, snapshot_id)
    except RefusedError:
        raise Http404 from None


@project_page()
def snapshot_list(request: ProjectRequest) -> HttpResponse:
    anchors = request.project.anchors.filter(digest=OuterRef("manifest__root"), anchored_at__isnull=False)
    snapshots = request.project.snapshots.annotate(document_count=Count("documents"), is_anchored=Exists(anchors))
    snapshots = snapshots.select_related("manifest", "sync__source").defer("manifest__content").order_by("-created_at")
    page = Paginator(snapshots, PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "ingestion/snapshots.html", {"page": page, "delay": delay_of(request.project)})


@project_page()
def snapshot_page(request: ProjectRequest, snapshot_id: str) -> HttpResponse:
    snapshot = snapshot_or_404(request, snapshot_id)
    sealed = Manifest.objects.filter(snapshot=snapshot).defer("content").first()
    page = Paginator(snapshot.documents.select_related("source").order_by("name", "pk"), PAGE_SIZE).get_page(
        request.GET.get("page")
    )
    pins = snapshot.pins.filter(document__in=list(page)).select_related("reading").defer("reading__content")
    readings = {pin.document_id: pin.reading for pin in pins}
    context = {
        "snapshot": snapshot,
        "manifest": sealed,
        "progress": Progress(page.paginator.count - snapshot.unread, page.paginator.count),
        "page": page,
        "rows": [(document, readings.get(document.pk)) for document in page],
        "anchors": request.project.anchors.filter(digest=sealed.root).order_by("method") if sealed else (),
        "witnesses": Witnesses.from_environment().methods,
        "public_key": public_keys()[0],
        "can_compare": sealed and request.project.snapshots.filter(manifest__isnull=False).count() > 1,
    }
    return render(request, "ingestion/snapshot.html", context)


@project_page()
@require_POST
def check(request: ProjectRequest, snapshot_id: str) -> HttpResponse:
    snapshot = snapshot_or_404(request, snapshot_id)
    if snapshot.status in (SnapshotStatus.SEALED, SnapshotStatus.QUARANTINED):
        faults = check_snapshot(snapshot)
        # The page itself shows the first.
        for fault in faults[1:FAULTS_SHOWN]:
            messages.error(request, localized(fault.message))
        if not faults:
            messages.success(request, _("Every file, reading and chunk matches the signed manifest."))
    return redirect("snapshot", request.project.slug, snapshot.pk)


@project_page()
def manifest(request: ProjectRequest, snapshot_id: str) -> HttpResponse:
    sealed = get_object_or_404(Manifest, snapshot=snapshot_or_404(request, snapshot_id))
    body = {"manifest": sealed.content, "sha256": sealed.sha256, "root": sealed.root, "signature": sealed.signature}
    return JsonResponse(body, json_dumps_params={"ensure_ascii": False, "indent": 2})
