from typing import Any

from drf_spectacular.utils import extend_schema_field, inline_serializer
from rest_framework import serializers

from core.api.serializers import StrictSerializer
from core.localization import localized
from ingestion.documents.readings import load_reading
from ingestion.documents.standing import refusing_damage
from ingestion.models import Document, Snapshot, Standing
from ingestion.snapshots.sealing import MAX_DOCUMENTS

Cause = inline_serializer("Cause", {"code": serializers.CharField(), "message": serializers.CharField()})


@extend_schema_field(Cause)
class CauseField(serializers.ReadOnlyField):
    def __init__(self) -> None:
        super().__init__(allow_null=True)

    def to_representation(self, value: dict[str, str]) -> dict[str, str]:
        return {"code": value["code"], "message": localized(value)}


class UploadSerializer(serializers.Serializer[Any]):
    file = serializers.FileField(help_text="A document, or a ZIP of documents.")
    type = serializers.CharField(max_length=60, required=False, allow_blank=True, help_text="Such as `contract`.")
    replaces = serializers.UUIDField(required=False, help_text="The source's document that this one supersedes.")
    amends = serializers.UUIDField(required=False, help_text="The document that this one amends.")


class DocumentSerializer(serializers.ModelSerializer[Document]):
    type = serializers.CharField(source="document_type")
    standing = serializers.ChoiceField(Standing.choices)
    text_sha256 = serializers.CharField(source="reading.text_sha256", allow_null=True)
    title = serializers.CharField(source="reading.title", allow_null=True)
    articles = serializers.IntegerField(source="reading.articles", allow_null=True)
    error = CauseField()

    class Meta:
        model = Document
        fields = [
            "id",
            "name",
            "sha256",
            "size",
            "type",
            "status",
            "standing",
            "superseded_by",
            "resembles",
            "amends",
            "text_sha256",
            "title",
            "articles",
            "error",
            "created_at",
        ]


class WarningSerializer(serializers.Serializer[Any]):
    code = serializers.CharField()
    message = serializers.SerializerMethodField()
    page = serializers.IntegerField(allow_null=True)

    def get_message(self, warning: Any) -> str:
        return localized(warning.message)


class DocumentDetailSerializer(DocumentSerializer):
    warnings = serializers.SerializerMethodField()

    class Meta(DocumentSerializer.Meta):
        fields = [*DocumentSerializer.Meta.fields, "warnings"]

    @extend_schema_field(WarningSerializer(many=True))
    def get_warnings(self, document: Document) -> Any:
        with refusing_damage():
            warnings = load_reading(document.reading_id).warnings if document.reading_id else ()
        return WarningSerializer(warnings, many=True).data


class ArchiveSerializer(serializers.Serializer[Any]):
    results = DocumentSerializer(many=True)


class SealSerializer(StrictSerializer):
    documents = serializers.ListField(child=serializers.UUIDField(), min_length=1, max_length=MAX_DOCUMENTS)


class SnapshotSerializer(serializers.ModelSerializer[Snapshot]):
    manifest_sha256 = serializers.CharField(source="manifest.sha256", allow_null=True)
    merkle_root = serializers.CharField(source="manifest.root", allow_null=True)
    signature = serializers.CharField(source="manifest.signature", allow_null=True)
    unread = serializers.IntegerField(help_text="How many of its documents it is still waiting for.")
    error = CauseField()

    class Meta:
        model = Snapshot
        fields = [
            "id",
            "status",
            "documents",
            "unread",
            "manifest_sha256",
            "merkle_root",
            "signature",
            "error",
            "created_at",
        ]


class SealedTextSerializer(serializers.Serializer[Any]):
    document = serializers.UUIDField()
    sha256 = serializers.CharField()
    text = serializers.CharField(help_text="Citations count code points of this text.")
