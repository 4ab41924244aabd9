from typing import Any
from uuid import UUID

from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.views import KeyView
from accounts.models import Scope
from audit.models import AuditEvent
from audit.signing import public_keys
from compliance.bundle.export import bundle_response
from compliance.log_search import search_log
from core.api.paging import CURSOR, Newest, page_of
from core.api.problems import PROBLEM
from grounding.runs.lifecycle import load_run


class BundleView(KeyView):
    scopes = {"GET": [Scope.AUDIT]}

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        """Let a client ask for application/zip, which no renderer offers."""
        return super().perform_content_negotiation(request, force=True)

    @extend_schema(responses={(200, "application/zip"): OpenApiTypes.BINARY, **PROBLEM})
    def get(self, request: Request, id: UUID) -> FileResponse:
        """Export a run's evidence bundle, which `hcp audit BUNDLE` checks."""
        return bundle_response(load_run(self.project, id), actor=self.key)


class EventFilterSerializer(serializers.Serializer[Any]):
    text = serializers.CharField(required=False, max_length=500, help_text="Words of a run or a note, an id or a hash.")
    person = serializers.CharField(required=False, max_length=150, help_text="Part of a user's or a key's name.")
    rule = serializers.CharField(required=False, max_length=100)
    document = serializers.CharField(required=False, max_length=255, help_text="An id, a hash or part of a name.")
    since = serializers.DateField(required=False)
    until = serializers.DateField(required=False)


class EventSerializer(serializers.ModelSerializer[AuditEvent]):
    statement = serializers.DictField(help_text="What `sha256` is the RFC 8785 hash of.")

    class Meta:
        model = AuditEvent
        fields = ["statement", "sha256", "signature"]


class BySequence(Newest):
    ordering = "-sequence"


class EventsView(KeyView):
    scopes = {"GET": [Scope.AUDIT]}

    @extend_schema(parameters=[CURSOR, EventFilterSerializer], responses={200: page_of(EventSerializer), **PROBLEM})
    def get(self, request: Request) -> Response:
        """Search the audit log, newest first."""
        wanted = EventFilterSerializer(data=request.query_params)
        wanted.is_valid(raise_exception=True)
        paginator = BySequence()
        page = paginator.paginate_queryset(search_log(self.project, **wanted.validated_data), request, self)
        return paginator.get_paginated_response(EventSerializer(page, many=True).data)


class PublicKeysSerializer(serializers.Serializer[Any]):
    keys = serializers.ListField(child=serializers.CharField(), help_text="Ed25519, in hex. Today's comes first.")


class PublicKeysView(KeyView):
    scopes = {"GET": list(Scope)}

    @extend_schema(responses={200: PublicKeysSerializer, **PROBLEM})
    def get(self, request: Request) -> Response:
        """Give the keys that this installation signs with."""
        return Response({"keys": public_keys()})
