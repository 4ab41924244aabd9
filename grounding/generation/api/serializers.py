from typing import Any

from drf_spectacular.utils import inline_serializer
from rest_framework import serializers

from grounding.api.requests import RunRequestSerializer, SnapshotRequestSerializer, documents_field
from grounding.api.schema import TemplateName
from grounding.runs.drafts import MAX_QUESTION_CHARACTERS

LARGEST_VERSION = 2**31 - 1


class AnswerSerializer(RunRequestSerializer):
    question = serializers.CharField(max_length=MAX_QUESTION_CHARACTERS)
    documents = documents_field()


class TemplateRequestSerializer(SnapshotRequestSerializer):
    template = serializers.CharField(max_length=50, help_text="A name from `templates/`.")
    template_version = serializers.IntegerField(
        default=None, allow_null=True, min_value=1, max_value=LARGEST_VERSION, help_text="The newest if left out."
    )


class ExtractionSerializer(RunRequestSerializer, TemplateRequestSerializer):
    document = serializers.UUIDField()


class BatchRequestSerializer(TemplateRequestSerializer):
    documents = documents_field()


def _described(name: str, /, **fields: Any) -> Any:
    return type(inline_serializer(name, fields))


_Message = _described("Message", role=serializers.CharField(), content=serializers.CharField())
_Prompt = _described("Prompt", messages=_Message(many=True), schema=serializers.DictField())
Preview = _described("Preview", prompt_version=serializers.IntegerField(), prompts=_Prompt(many=True))

_TemplateField = _described(
    "TemplateField",
    name=serializers.CharField(),
    label=serializers.CharField(),
    kind=serializers.CharField(),
    most=serializers.IntegerField(help_text="Above 1, the field is a list."),
)
Template = _described(
    "Template",
    name=serializers.CharField(),
    version=serializers.IntegerField(),
    title=serializers.CharField(),
    fields=_TemplateField(many=True),
)
Batch = _described(
    "Batch",
    id=serializers.UUIDField(),
    snapshot=serializers.CharField(),
    template=TemplateName(),
    total=serializers.IntegerField(),
    done=serializers.IntegerField(help_text="Documents that have a first verdict, or have failed."),
    statuses=serializers.DictField(child=serializers.IntegerField(), help_text="Documents by status."),
    created_at=serializers.DateTimeField(),
)
