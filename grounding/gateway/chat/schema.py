"""The replies, for the OpenAPI schema."""

from typing import Any

from drf_spectacular.utils import inline_serializer
from rest_framework.serializers import CharField, DictField, IntegerField

from grounding.api.schema import Run

_message = inline_serializer("ChatReply", {"role": CharField(), "content": CharField()})
_choice = {"index": IntegerField(), "message": _message, "finish_reason": CharField()}
_completion = inline_serializer(
    "ChatCompletion",
    {
        "id": CharField(),
        "object": CharField(),
        "created": IntegerField(),
        "model": CharField(help_text="The snapshot's id."),
        "choices": inline_serializer("ChatChoice", _choice, many=True),
        "usage": DictField(child=IntegerField()),
        "hcp": Run(allow_null=True, help_text="Null for a greeting, which starts no run."),
    },
)
_Model = type(
    inline_serializer(
        "ChatModel",
        {
            "id": CharField(),
            "object": CharField(),
            "created": IntegerField(),
            "owned_by": CharField(),
            "snapshot": CharField(),
        },
    )
)
_cause = inline_serializer(
    "ChatErrorCause",
    {"message": CharField(), "type": CharField(), "param": CharField(allow_null=True), "code": CharField()},
)
_ERROR = {"4XX": inline_serializer("ChatError", {"error": _cause})}

COMPLETION: dict[Any, Any] = {200: _completion, **_ERROR}
STREAMED: dict[Any, Any] = {(200, "text/event-stream"): str}
MODEL: dict[Any, Any] = {200: _Model, **_ERROR}
MODELS: dict[Any, Any] = {
    200: inline_serializer("ChatModels", {"object": CharField(), "data": _Model(many=True)}),
    **_ERROR,
}
