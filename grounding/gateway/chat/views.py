from collections.abc import Iterator
from typing import Any
from uuid import UUID

from django.http import HttpResponseBase, StreamingHttpResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.views import IDEMPOTENCY, LONGEST_WAIT_SECONDS, WAIT
from accounts.models import Scope
from grounding.api.requests import asked_in
from grounding.gateway.chat import schema
from grounding.gateway.chat.catalogue import model_of, models_for
from grounding.gateway.chat.completions import (
    completion_of,
    completion_within,
    events_of,
    fixed_completion,
    fixed_events,
)
from grounding.gateway.chat.errors import error_response
from grounding.gateway.chat.greetings import reply_to_greeting
from grounding.gateway.chat.requests import ChatSerializer, run_asked_after
from grounding.gateway.pins import snapshot_id_for
from grounding.gateway.protocol_view import ProtocolView
from grounding.generation.submissions import submit_generation
from grounding.models import Run, RunKind
from ingestion.models import Snapshot
from ingestion.snapshots.sealing import load_snapshot, require_sealed

UNBUFFERED = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}


class OpenAiView(ProtocolView):
    scopes = {"GET": [Scope.VERIFY, Scope.AUDIT], "POST": [Scope.VERIFY]}

    def get_exception_handler(self) -> Any:
        return error_response

    def snapshot_named(self, model: str) -> Snapshot:
        snapshot = load_snapshot(self.project, snapshot_id_for(self.key, model))
        require_sealed(snapshot)
        return snapshot


def _stream(events: Iterator[bytes], headers: dict[str, str]) -> StreamingHttpResponse:
    return StreamingHttpResponse(events, content_type="text/event-stream; charset=utf-8", headers=headers | UNBUFFERED)


class CompletionsView(OpenAiView):
    @extend_schema(
        request=ChatSerializer, parameters=[WAIT, IDEMPOTENCY], responses=schema.COMPLETION | schema.STREAMED
    )
    def post(self, request: Request) -> HttpResponseBase:
        """Answer a conversation by the OpenAI protocol, with nothing that has not been verified."""
        body = self.validated(ChatSerializer)
        with_usage = body.get("stream_options", {}).get("include_usage", False)
        if content := reply_to_greeting(body["question"]):
            fixed = fixed_completion(self.snapshot_named(body["model"]).pk, content)
            return _stream(fixed_events(fixed, with_usage=with_usage), {}) if body["stream"] else Response(fixed)
        run = run_asked_after(self.project, body["question"]) or self._start(body)
        headers = {"Location": f"/api/v1/runs/{run.pk}/"}
        if body["stream"]:
            return _stream(events_of(run, with_usage=with_usage), headers)
        seconds = self.wait_seconds if "Prefer" in request.headers else LONGEST_WAIT_SECONDS
        return Response(completion_within(run, seconds), headers=headers)

    def _start(self, body: dict[str, Any]) -> Run:
        def submit() -> list[UUID]:
            snapshot_id = snapshot_id_for(self.key, body["model"])
            return [submit_generation(self.project, snapshot_id, actor=self.key, is_chat=True, **asked_in(body)).pk]

        [run_id] = self.create_once(body, submit)
        return self.project.runs.get(pk=run_id)


class CompletionView(OpenAiView):
    @extend_schema(responses=schema.COMPLETION)
    def get(self, request: Request, id: str) -> Response:
        """Show a completion as it now stands, such as after its review."""
        return Response(completion_of(get_object_or_404(self.project.runs, pk=id, kind=RunKind.ANSWER)))


class ModelsView(OpenAiView):
    @extend_schema(operation_id="models_list", responses=schema.MODELS)
    def get(self, request: Request) -> Response:
        """List the key's pin and the newest sealed snapshots, as models."""
        return Response({"object": "list", "data": models_for(self.key)})


class ModelView(OpenAiView):
    @extend_schema(responses=schema.MODEL)
    def get(self, request: Request, model: str) -> Response:
        """Show which snapshot a model's name means."""
        return Response(model_of(model, self.snapshot_named(model)))
