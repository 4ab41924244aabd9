import json
import time
from collections.abc import Iterator
from typing import Any
from uuid import UUID

from django.core.serializers.json import DjangoJSONEncoder
from django.http import HttpResponse
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.views import IDEMPOTENCY, WAIT, KeyView
from accounts.models import Scope
from core.api.problems import PROBLEM
from grounding.api.downloads import DOWNLOAD, DownloadView
from grounding.api.replies import run_replies
from grounding.api.requests import AnswerToVerifySerializer, RunRequestSerializer, asked_in
from grounding.generation.batches import Progress
from grounding.generation.spreadsheets import attachment, download
from grounding.models import Bulk, Run
from grounding.rule_titles import rule_title
from grounding.runs.bulk import MAX_ANSWERS, cancel_bulk, load_bulk, start_bulk, statuses_of
from grounding.runs.drafts import Draft
from grounding.runs.lifecycle import Asked, runs_of


class BulkVerificationSerializer(RunRequestSerializer):
    items = AnswerToVerifySerializer(many=True, min_length=1, max_length=MAX_ANSWERS)  # type: ignore[call-arg]


BulkReply = type(
    inline_serializer(
        "Bulk",
        {
            "id": serializers.UUIDField(),
            "snapshot": serializers.CharField(),
            "total": serializers.IntegerField(),
            "done": serializers.IntegerField(help_text="Answers that have a first verdict, or have failed."),
            "statuses": serializers.DictField(child=serializers.IntegerField(), help_text="Answers by status."),
            "created_at": serializers.DateTimeField(),
        },
    )
)


class ProgressView(KeyView):
    def progress(self, bulk: Bulk, status: int) -> Response:
        self._wait_for(bulk)
        progress = Progress(statuses_of(bulk))
        body = {
            "id": bulk.pk,
            "snapshot": bulk.snapshot_id,
            "total": progress.total,
            "done": progress.done,
            "statuses": dict(progress.statuses),
            "created_at": bulk.created_at,
        }
        return Response(body, status, headers={"Location": f"/api/v1/bulk-verifications/{bulk.pk}/"})

    def _wait_for(self, bulk: Bulk) -> None:
        deadline = time.monotonic() + self.wait_seconds
        unfinished = bulk.runs.filter(Run.UNFINISHED).order_by("created_at").only("pk")
        while (left := deadline - time.monotonic()) > 0 and (last := unfinished.last()):
            last.sleep_until_finished(left)


class BulksView(ProgressView):
    scopes = {"POST": [Scope.VERIFY]}

    @extend_schema(
        request=BulkVerificationSerializer, parameters=[WAIT, IDEMPOTENCY], responses={202: BulkReply, **PROBLEM}
    )
    def post(self, request: Request) -> Response:
        """Verify many answers. Each becomes a run, and single verifications go ahead of them."""
        body = self.validated(BulkVerificationSerializer)
        answers = [_answer(body, item) for item in body["items"]]
        ids = self.create_once(body, lambda: [start_bulk(self.project, body["snapshot"], answers, actor=self.key).pk])
        return self.progress(load_bulk(self.project, *ids), 202)


def _answer(body: dict[str, Any], item: dict[str, Any]) -> tuple[Draft, Asked]:
    metadata = body.get("metadata", {}) | item.get("metadata", {})
    return Draft.from_json(item), asked_in(body | item | {"metadata": metadata})


class BulkView(ProgressView):
    scopes = {"GET": [Scope.VERIFY, Scope.AUDIT]}

    @extend_schema(parameters=[WAIT], responses={200: BulkReply, **PROBLEM})
    def get(self, request: Request, id: UUID) -> Response:
        """Show a bulk verification's progress."""
        return self.progress(load_bulk(self.project, id), 200)


class CancelView(ProgressView):
    scopes = {"POST": [Scope.VERIFY]}

    @extend_schema(request=None, responses={200: BulkReply, **PROBLEM})
    def post(self, request: Request, id: UUID) -> Response:
        """Fail the answers that still wait their turn, with the code `cancelled`."""
        bulk = load_bulk(self.project, id)
        cancel_bulk(bulk, actor=self.key)
        return self.progress(bulk, 200)


class ResultsView(DownloadView):
    @DOWNLOAD
    def get(self, request: Request, id: UUID, extension: str) -> HttpResponse:
        """Download the runs as they stand now, in the order in which they were sent."""
        bulk = load_bulk(self.project, id)
        runs = list(runs_of(self.project).filter(bulk=bulk).order_by("created_at"))
        name, replies = f"verifications-{bulk.pk}", run_replies(runs)
        if extension == "json":
            return attachment(name, extension, _json({"results": replies}).encode())
        header = ["#", _("Question"), _("Answer to check"), _("Status"), _("Released answer"), _("Provisional answer")]
        header += [_("Findings"), _("Citations"), _("Metadata"), _("Run")]
        return download(name, extension, header, _rows(runs, replies))


def _rows(runs: list[Run], replies: list[dict[str, Any]]) -> Iterator[list[Any]]:
    for number, (run, reply) in enumerate(zip(runs, replies, strict=True), 1):
        findings = [f"{rule_title(each['rule'])}: {each['message']}" for each in reply["findings"]]
        cited = [citation for part in [*reply["claims"], *reply["fields"]] for citation in part["citations"]]
        places = dict.fromkeys(f"{each['document_name']} {each['article'] or ''}".strip() for each in cited)
        fields = [f"{field['label']}: {field['value']}" for field in reply["fields"] if field["value"]]
        yield [
            number,
            run.question,
            run.draft["answer"],
            run.status_label,
            "\n".join(filter(None, [reply["answer"], *fields])),
            reply["provisional"],
            reply["error"]["message"] if reply["error"] else "\n".join(findings),
            "\n".join(places),
            _json(run.metadata) if run.metadata else "",
            run.pk,
        ]


def _json(value: Any) -> str:
    return json.dumps(value, cls=DjangoJSONEncoder, ensure_ascii=False)
