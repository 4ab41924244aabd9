"""Bodies that start a run."""

import json
import math
from typing import Any

from django.utils.translation import gettext as _
from rest_framework import serializers

from accounts.models import ApiKey
from core.api.serializers import StrictSerializer
from grounding.models import Run
from grounding.runs import drafts
from grounding.runs.lifecycle import Asked, submit_run
from grounding.verifier.answer.reasoning import releasable_text
from ingestion.snapshots.sealing import MAX_DOCUMENTS

LARGEST_OFFSET = 2**31
MAX_METADATA_CHARACTERS = 4_000
MAX_METADATA_DEPTH = 5


def documents_field() -> serializers.ListField:
    return serializers.ListField(child=serializers.UUIDField(), required=False, min_length=1, max_length=MAX_DOCUMENTS)


class MetadataField(serializers.DictField):
    def to_internal_value(self, data: Any) -> dict[str, Any]:
        metadata = super().to_internal_value(data)
        text = json.dumps(metadata, ensure_ascii=False)
        if len(text) > MAX_METADATA_CHARACTERS:
            raise serializers.ValidationError(_("Metadata is at most %d characters of JSON.") % MAX_METADATA_CHARACTERS)
        _require_storable(metadata, MAX_METADATA_DEPTH)
        return metadata


def _require_storable(value: Any, depth: int) -> None:
    if isinstance(value, str):
        serializers.CharField(allow_blank=True).run_validation(value)
    elif isinstance(value, float) and not math.isfinite(value):
        raise serializers.ValidationError(_("A number in the metadata is too large."))
    elif isinstance(value, dict | list):
        if not depth:
            raise serializers.ValidationError(_("The JSON is nested too deeply."))
        for inner in [*value, *value.values()] if isinstance(value, dict) else value:
            _require_storable(inner, depth - 1)


def metadata_field() -> MetadataField:
    return MetadataField(required=False, help_text="Your own. It comes back in the run and its webhooks.")


class SnapshotRequestSerializer(StrictSerializer):
    snapshot = serializers.CharField(max_length=40, help_text="A sealed snapshot's id. `latest` is refused.")
    historical = serializers.BooleanField(
        default=False, help_text="Judge by the snapshot's text even where a later version has changed it."
    )


class RunRequestSerializer(SnapshotRequestSerializer):
    metadata = metadata_field()
    shadow = serializers.BooleanField(
        required=False, help_text="Record the verdict, but open no task and release nothing."
    )


class TurnSerializer(StrictSerializer):
    role = serializers.ChoiceField(["system", "user", "assistant"])
    content = serializers.CharField(max_length=drafts.MAX_ANSWER_CHARACTERS, allow_blank=True)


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


class AnswerToVerifySerializer(StrictSerializer):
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
    messages = TurnSerializer(
        many=True,
        required=False,
        max_length=drafts.MAX_MESSAGES,  # type: ignore[call-arg]
        help_text="The turns before the answer, oldest first. With no `question`, the last user turn is the question.",
    )
    documents = documents_field()
    metadata = metadata_field()
    citations = SuppliedCitationSerializer(many=True, required=False, max_length=drafts.MAX_CITATIONS)  # type: ignore[call-arg]

    def get_fields(self) -> dict[str, Any]:
        # A serializer's own `fields` attribute is taken.
        supplied = SuppliedFieldSerializer(many=True, required=False, max_length=drafts.MAX_FIELDS)  # type: ignore[call-arg]
        return super().get_fields() | {"fields": supplied}

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        names = [field["name"] for field in attrs.get("fields", ())]
        if not releasable_text(attrs["answer"]).strip() and not names:
            raise serializers.ValidationError({"answer": _("The answer is empty, so there is nothing to verify.")})
        if len(set(names)) < len(names):
            raise serializers.ValidationError({"fields": _("Two fields have the same name.")})
        return attrs | _conversation(attrs["question"], attrs["messages"]) if "messages" in attrs else attrs


def _conversation(question: str | None, messages: list[dict[str, str]]) -> dict[str, Any]:
    """The question, and the turns before it."""
    if messages and messages[-1]["role"] == "user" and (not question or question == messages[-1]["content"]):
        question, messages = messages[-1]["content"], messages[:-1]
    if len(question or "") > drafts.MAX_QUESTION_CHARACTERS:
        too_long = _("The last turn is the question, which is at most %d characters.") % drafts.MAX_QUESTION_CHARACTERS
        raise serializers.ValidationError({"messages": too_long})
    if sum(len(message["content"]) for message in messages) > drafts.MAX_CONVERSATION_CHARACTERS:
        too_long = _("Earlier turns are at most %d characters in all.") % drafts.MAX_CONVERSATION_CHARACTERS
        raise serializers.ValidationError({"messages": too_long})
    return {"question": question, "messages": messages}


class VerificationSerializer(RunRequestSerializer, AnswerToVerifySerializer):
    incident = serializers.CharField(
        max_length=64, default="", help_text="The id of the incident that this answer is meant to put right."
    )


def asked_in(body: dict[str, Any]) -> Asked:
    """What a validated body asks of its run."""
    return {
        "question": body.get("question") or "",
        "messages": body.get("messages", []),
        "scope": body.get("documents", ()),
        "historical": body["historical"],
        "metadata": body.get("metadata", {}),
        "shadow": body.get("shadow", False),
        "incident": body.get("incident", ""),
    }


def submit_verification(key: ApiKey, body: dict[str, Any]) -> Run:
    return submit_run(key.project, body["snapshot"], drafts.Draft.from_json(body), actor=key, **asked_in(body))
