from typing import Any
from uuid import UUID

from django.http import HttpResponse
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.views import IDEMPOTENCY, WAIT, KeyView
from accounts.models import Scope
from audit.hashing import sha256_of
from core.api.paging import CURSOR, page_of
from core.api.parsing import BoundedJSONParser
from core.api.problems import PROBLEM
from grounding.memos.checks import checks_of, load_check, memo_given, submit_check, word_file
from grounding.memos.models import Check
from grounding.memos.serializers import CheckRequestSerializer, CheckSerializer, CheckSummarySerializer
from grounding.memos.word.commenting import CONTENT_TYPE

LANGUAGES = ("zh", "en")


class ChecksView(KeyView):
    scopes = {"GET": [Scope.VERIFY], "POST": [Scope.VERIFY]}
    parser_classes = [MultiPartParser, BoundedJSONParser]

    @extend_schema(
        operation_id="checks_list", parameters=[CURSOR], responses={200: page_of(CheckSummarySerializer), **PROBLEM}
    )
    def get(self, request: Request) -> Response:
        """List the project's checks, newest first."""
        return self.paged(checks_of(self.project).defer("content", "findings"), CheckSummarySerializer)

    @extend_schema(
        request=CheckRequestSerializer,
        parameters=[WAIT, IDEMPOTENCY],
        responses={201: CheckSerializer, 202: CheckSerializer, **PROBLEM},
    )
    def post(self, request: Request) -> Response:
        """Check a memo's citations, quotations, figures, dates and names against a sealed snapshot."""
        body = self.validated(CheckRequestSerializer)
        name, file = memo_given(body.pop("file", None), body.pop("text", ""))
        asked = {
            "scope": body.get("documents", ()),
            "historical": body["historical"],
            "opens_tasks": body["open_tasks"],
        }

        def submit() -> list[UUID]:
            return [submit_check(self.project, body["snapshot"], name, file, actor=self.key, **asked).pk]

        [check_id] = self.create_once([body, name, sha256_of(file)], submit)
        Check(pk=check_id).sleep_until_finished(self.wait_seconds)
        check = load_check(self.project, check_id)
        location = {"Location": f"/api/v1/checks/{check.pk}/"}
        return Response(CheckSerializer(check).data, 201 if check.is_finished else 202, headers=location)


class CheckView(KeyView):
    scopes = {"GET": [Scope.VERIFY]}

    @extend_schema(parameters=[WAIT], responses={200: CheckSerializer, **PROBLEM})
    def get(self, request: Request, id: UUID) -> Response:
        """Show a check's progress, and its comments so far."""
        load_check(self.project, id).sleep_until_finished(self.wait_seconds)
        return Response(CheckSerializer(load_check(self.project, id)).data)


class WordFileView(KeyView):
    scopes = {"GET": [Scope.VERIFY]}

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        return super().perform_content_negotiation(request, force=True)

    @extend_schema(
        parameters=[
            OpenApiParameter("language", enum=LANGUAGES, description="Of the comments; by default the memo's.")
        ],
        responses={(200, CONTENT_TYPE): OpenApiTypes.BINARY, **PROBLEM},
    )
    def get(self, request: Request, id: UUID) -> HttpResponse:
        """Download the memo as a Word file with the comments in it."""
        language = request.query_params.get("language")
        return word_file(load_check(self.project, id), language if language in LANGUAGES else None)


urlpatterns = [
    path("checks/", ChecksView.as_view()),
    path("checks/<uuid:id>/", CheckView.as_view()),
    path("checks/<uuid:id>/docx/", WordFileView.as_view()),
]
