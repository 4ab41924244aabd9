from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.views import KeyView
from accounts.models import Scope
from core.api.problems import PROBLEM
from core.api.serializers import StrictSerializer
from core.errors import RefusedError
from grounding.amendments.api import ChangeSerializer
from grounding.amendments.hits import with_changes
from grounding.retrieval.search import LONGEST_QUERY, Hit, search
from grounding.runs.lifecycle import require_pinned
from inference.hub import ModelUnavailableError
from ingestion.documents.standing import refusing_damage
from ingestion.models import Snapshot
from ingestion.snapshots.sealing import MAX_DOCUMENTS, load_snapshot, require_sealed

MOST_RESULTS = 100


class SearchQuerySerializer(StrictSerializer):
    q = serializers.CharField(max_length=LONGEST_QUERY, help_text="A question, some words, or an article's name.")
    documents = serializers.ListField(
        child=serializers.UUIDField(),
        required=False,
        max_length=MAX_DOCUMENTS,
        help_text="Search only these. Repeat the parameter, or separate ids with commas.",
    )
    limit = serializers.IntegerField(min_value=1, max_value=MOST_RESULTS, default=10)


class HitSerializer(serializers.Serializer[Any]):
    text = serializers.CharField(help_text="The document's sealed text from `start` up to `end`.")
    document = serializers.UUIDField()
    document_name = serializers.CharField()
    title = serializers.CharField()
    article = serializers.CharField(allow_null=True)
    path = serializers.ListField(child=serializers.CharField())
    page = serializers.IntegerField(allow_null=True)
    start = serializers.IntegerField()
    end = serializers.IntegerField()
    score = serializers.FloatField(help_text="Orders the results of one search.")
    relevance = serializers.FloatField(help_text="From 0 to 1, and comparable between searches.")
    amended = serializers.SerializerMethodField(help_text="Whether some of `text` is no longer in force.")
    changes = ChangeSerializer(many=True)

    def get_amended(self, hit: Hit) -> bool:
        return bool(hit.changes)


class SearchResultsSerializer(serializers.Serializer[Any]):
    results = HitSerializer(many=True)


class SearchView(KeyView):
    scopes = {"GET": [Scope.VERIFY, Scope.AUDIT]}

    @extend_schema(
        operation_id="snapshots_search",
        parameters=[SearchQuerySerializer],
        responses={200: SearchResultsSerializer, **PROBLEM},
    )
    def get(self, request: Request, id: str) -> Response:
        """Find the provisions of a sealed snapshot that bear on a query, best first."""
        snapshot = load_snapshot(self.project, id)
        documents = [one for value in request.query_params.getlist("documents") for one in value.split(",")]
        return Response(search_reply(snapshot, {**request.query_params.dict(), "documents": documents}))


def search_reply(snapshot: Snapshot, data: dict[str, Any]) -> dict[str, Any]:
    query = SearchQuerySerializer(data={"documents": [], **data})
    query.is_valid(raise_exception=True)
    asked = query.validated_data
    require_sealed(snapshot)
    require_pinned(snapshot, asked["documents"])
    try:
        with refusing_damage():
            hits = with_changes(snapshot, search(snapshot, asked["q"], asked["documents"], asked["limit"]))
    except ModelUnavailableError as error:
        raise RefusedError("model_unavailable", str(error), 503) from error
    return SearchResultsSerializer({"results": hits}).data
