from uuid import UUID

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.views import IDEMPOTENCY, KeyView
from accounts.models import Scope
from core.api.problems import PROBLEM
from grounding.api.downloads import DOWNLOAD, DownloadView
from grounding.generation.api import serializers
from grounding.generation.api.runs import template_named
from grounding.generation.batches import load_batch, progress_of, retry_batch, start_batch
from grounding.generation.exports import export
from grounding.generation.models import Batch


def _reply(batch: Batch, status: int) -> Response:
    progress = progress_of(batch)
    body = {
        "id": batch.pk,
        "snapshot": batch.snapshot_id,
        "template": {"name": batch.template.name, "version": batch.template.number},
        "total": progress.total,
        "done": progress.done,
        "statuses": dict(progress.statuses),
        "created_at": batch.created_at,
    }
    return Response(body, status, headers={"Location": f"/api/v1/batches/{batch.pk}/"})


class BatchesView(KeyView):
    scopes = {"POST": [Scope.VERIFY]}

    @extend_schema(
        request=serializers.BatchRequestSerializer,
        parameters=[IDEMPOTENCY],
        responses={202: serializers.Batch, **PROBLEM},
    )
    def post(self, request: Request) -> Response:
        """Run a template over a whole snapshot, or over some of its documents."""
        body = self.validated(serializers.BatchRequestSerializer)
        template = template_named(self.project, body)
        asked = {"actor": self.key, "documents": body.get("documents", ()), "historical": body["historical"]}
        ids = self.create_once(body, lambda: [start_batch(self.project, body["snapshot"], template, **asked).pk])
        return _reply(load_batch(self.project, *ids), 202)


class BatchView(KeyView):
    scopes = {"GET": [Scope.VERIFY, Scope.AUDIT]}

    @extend_schema(responses={200: serializers.Batch, **PROBLEM})
    def get(self, request: Request, id: UUID) -> Response:
        """Show a batch's progress."""
        return _reply(load_batch(self.project, id), 200)


class RetryView(KeyView):
    scopes = {"POST": [Scope.VERIFY]}

    @extend_schema(request=None, responses={202: serializers.Batch, **PROBLEM})
    def post(self, request: Request, id: UUID) -> Response:
        """Start again each document whose run failed or was refused."""
        batch = load_batch(self.project, id)
        retry_batch(batch, actor=self.key)
        return _reply(batch, 202)


class ResultsView(DownloadView):
    @DOWNLOAD
    def get(self, request: Request, id: UUID, extension: str) -> HttpResponse:
        """Download the results so far, with citations. Held values are left out."""
        return export(load_batch(self.project, id), extension)
