from typing import Any, get_args
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.views import KeyView
from accounts.models import Scope
from core.api.problems import PROBLEM
from core.api.serializers import StrictSerializer
from grounding.amendments.consolidated import provisions_as_amended
from grounding.verifier.governing.changes import ChangeKind
from ingestion.documents.standing import refusing_damage
from ingestion.snapshots.sealing import load_snapshot


class WordsSerializer(serializers.Serializer[Any]):
    document = serializers.UUIDField()
    document_name = serializers.CharField()
    article = serializers.CharField(allow_null=True)
    start = serializers.IntegerField()
    end = serializers.IntegerField()
    text = serializers.CharField()


class ChangeSerializer(serializers.Serializer[Any]):
    kind = serializers.CharField(help_text=f"One of {', '.join(get_args(ChangeKind))}.")
    old = WordsSerializer(allow_null=True, help_text="The words that are no longer in force.")
    new = WordsSerializer(allow_null=True)
    by = WordsSerializer(help_text="The sentence that makes the change.")
    effective = serializers.CharField(help_text="A date, or empty if the amendment gives none.")


class AmendedProvisionSerializer(serializers.Serializer[Any]):
    text = serializers.CharField(
        help_text="As it now reads. A change that is `unclear`, or not yet `effective`, is listed and not made."
    )
    sealed = WordsSerializer(help_text="As it was written.")
    changes = ChangeSerializer(many=True)


class ConsolidatedSerializer(serializers.Serializer[Any]):
    provisions = AmendedProvisionSerializer(many=True)


class ArticleQuerySerializer(StrictSerializer):
    article = serializers.CharField(max_length=40, default="", help_text="Only this one, such as `第五条` or `5.1`.")


class ConsolidatedView(KeyView):
    scopes = {"GET": [Scope.VERIFY, Scope.AUDIT]}

    @extend_schema(
        operation_id="snapshots_consolidated",
        parameters=[ArticleQuerySerializer],
        responses={200: ConsolidatedSerializer, **PROBLEM},
    )
    def get(self, request: Request, id: str, document: UUID) -> Response:
        """Read a sealed document, or one article of it, with its amendments worked in."""
        snapshot = load_snapshot(self.project, id)
        query = ArticleQuerySerializer(data=request.query_params.dict())
        query.is_valid(raise_exception=True)
        with refusing_damage():
            provisions = provisions_as_amended(snapshot, document, query.validated_data["article"])
        return Response(ConsolidatedSerializer({"provisions": provisions}).data)
