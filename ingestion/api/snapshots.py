import time
from uuid import UUID

from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.views import IDEMPOTENCY, WAIT, KeyView
from accounts.models import Scope
from core.api.paging import CURSOR, page_of
from core.api.problems import PROBLEM
from core.errors import RefusedError
from ingestion.api.serializers import SealedTextSerializer, SealSerializer, SnapshotSerializer
from ingestion.documents.readings import load_reading
from ingestion.documents.standing import refusing_damage
from ingestion.models import DocumentStatus, Snapshot, SnapshotStatus
from ingestion.snapshots.sealing import load_snapshot, require_sealable, require_sealed, seal_snapshot
from ingestion.sources.refusals import logging_refusal


def _after_waiting(snapshot: Snapshot, seconds: int) -> Snapshot:
    deadline = time.monotonic() + seconds
    while snapshot.status == SnapshotStatus.BUILDING and time.monotonic() < deadline:
        time.sleep(0.1)
        snapshot.refresh_from_db()
    return snapshot


class SnapshotsView(KeyView):
    scopes = {"GET": list(Scope), "POST": [Scope.SEAL]}

    @extend_schema(
        operation_id="snapshots_list",
        parameters=[CURSOR],
        responses={200: page_of(SnapshotSerializer), **PROBLEM},
    )
    def get(self, request: Request) -> Response:
        """List the project's snapshots, newest first."""
        snapshots = self.project.snapshots.select_related("manifest").prefetch_related("documents")
        return self.paged(snapshots, SnapshotSerializer)

    @extend_schema(
        request=SealSerializer, parameters=[WAIT, IDEMPOTENCY], responses={201: SnapshotSerializer, **PROBLEM}
    )
    def post(self, request: Request) -> Response:
        """Seal documents into a snapshot. It stays `building` until each of them has been read."""
        body = self.validated(SealSerializer)
        with logging_refusal(self.project.pk, "snapshot.refused", self.project, actor=self.key):
            require_sealable(self.project, body["documents"])
        [created] = self.create_once(body, lambda: [seal_snapshot(self.project, body["documents"], actor=self.key).pk])
        snapshot = _after_waiting(load_snapshot(self.project, created), self.wait_seconds)
        return Response(SnapshotSerializer(snapshot).data, 201)


class SnapshotView(KeyView):
    scopes = {"GET": list(Scope)}

    @extend_schema(parameters=[WAIT], responses={200: SnapshotSerializer, **PROBLEM})
    def get(self, request: Request, id: str) -> Response:
        """Show a snapshot's status."""
        return Response(SnapshotSerializer(_after_waiting(load_snapshot(self.project, id), self.wait_seconds)).data)


class SealedTextView(KeyView):
    scopes = {"GET": [Scope.VERIFY, Scope.AUDIT]}

    @extend_schema(responses={200: SealedTextSerializer, **PROBLEM})
    def get(self, request: Request, id: str, document: UUID) -> Response:
        """Give a document's text as the snapshot sealed it, to check or show citations."""
        snapshot = load_snapshot(self.project, id)
        require_sealed(snapshot)
        pin = get_object_or_404(snapshot.pins, document=document)
        if pin.document.status == DocumentStatus.PURGED:
            raise RefusedError("purged", _("%s has been purged.") % pin.document.name, 410)
        with refusing_damage():
            text = load_reading(pin.reading_id).text
        return Response(SealedTextSerializer({"document": document, "sha256": pin.document.sha256, "text": text}).data)
