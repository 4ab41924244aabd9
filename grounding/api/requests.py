"""Bodies that start a run."""

from typing import Any

from django.utils.translation import gettext as _
from rest_framework import serializers

from core.api.serializers import StrictSerializer
from grounding.models import RunStatus
from grounding.runs import drafts
from ingestion.snapshots.sealing import MAX_DOCUMENTS

LARGEST_OFFSET = 2**31


def documents_field() -> serializers.ListField:
    return serializers.ListField(child=serializers.UUIDField(), required=False, min_length=1, max_length=MAX_DOCUMENTS)


class RunRequestSerializer(StrictSerializer):
    snapshot = serializers.CharField(max_length=40, help_text="A sealed snapshot's id. `latest` is refused.")
    historical = serializers.BooleanField(
        default=False, help_text="Judge by the snapshot's text even where a later version has changed it."
    )


class SuppliedCitationSerializer(StrictSerializer):
    document = serializers.UUIDField(required=False)
    article = serializers.CharField(required=False, allow_null=True, max_length=200)
    quote = serializers.CharField(required=False, max_length=drafts.MAX_ANSWER_CHARACTERS)
    start = serializers.IntegerField(required=False, min_value=0, max_value=LARGEST_OFFSET)
    end = serializers.IntegerField(required=False, min_value=0, max_value=LARGEST_OFFSET)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if ("start" in attrs) != ("end" in attrs) or not (attrs.get("quote") or attrs.get("article") or "end" in attrs):
            raise serializers.ValidationError(_("A citation needs a quote, an article, or both start and end."))
        document = attrs.pop("document", None)
        return attrs | {"source": document and str(document)}


class SuppliedFieldSerializer(StrictSerializer):
    name = serializers.CharField(max_length=200)
    label = serializers.CharField(  # type: ignore[assignment]
        required=False,
        max_length=200,
        help_text="The field in the document's own words, if `name` is an identifier.",
    )
    value = serializers.CharField(max_length=drafts.MAX_QUESTION_CHARACTERS)
    quote = serializers.CharField(required=False, allow_null=True, max_length=drafts.MAX_QUESTION_CHARACTERS)
    confidence = serializers.FloatField(required=False, allow_null=True, min_value=0, max_value=1)


class VerificationSerializer(RunRequestSerializer):
    answer = serializers.CharField(
        max_length=drafts.MAX_ANSWER_CHARACTERS,
        trim_whitespace=False,
        default="",
        allow_blank=True,
        help_text="Required unless `fields` are given.",
    )
    question = serializers.CharField(
        max_length=drafts.MAX_QUESTION_CHARACTERS, default="", allow_blank=True, allow_null=True
    )
    documents = documents_field()
    incident = serializers.CharField(
        max_length=64, default="", help_text="The id of the incident that this answer is meant to put right."
    )
    citations = SuppliedCitationSerializer(many=True, required=False, max_length=drafts.MAX_CITATIONS)  # type: ignore[call-arg]

    def get_fields(self) -> dict[str, Any]:
        # A serializer's own `fields` attribute is taken.
        supplied = SuppliedFieldSerializer(many=True, required=False, max_length=drafts.MAX_FIELDS)  # type: ignore[call-arg]
        return super().get_fields() | {"fields": supplied}

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        names = [field["name"] for field in attrs.get("fields", ())]
        if not attrs["answer"].strip() and not names:
            raise serializers.ValidationError({"answer": _("The answer is empty, so there is nothing to verify.")})
        if len(set(names)) < len(names):
            raise serializers.ValidationError({"fields": _("Two fields have the same name.")})
        return attrs


class RunFilterSerializer(serializers.Serializer[Any]):
    status = serializers.ChoiceField(RunStatus.choices, required=False)
    snapshot = serializers.CharField(max_length=40, required=False)
