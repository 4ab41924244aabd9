"""Reading a chat request. Clients send many options that mean nothing here, so unknown fields are ignored."""

import re
from typing import Any

from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from accounts.models import Project
from core.errors import RefusedError
from grounding.api.requests import documents_field, metadata_field
from grounding.gateway.chat.wording import without_notes
from grounding.models import Run, RunKind
from grounding.runs import drafts

Turn = dict[str, str]

# An app's retrieved context goes in the system prompt, which only the LLM reads.
MAX_SYSTEM_CHARACTERS = 200_000
MAX_MESSAGES_SENT = 2000
# A run's id with no more words around it than "What became of …?"
LOOKUP = re.compile(r"\D{0,30}?([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})\D{0,15}")


class TolerantSerializer(serializers.Serializer[Any]):
    """Takes null for "not given", as the protocol does."""

    def to_internal_value(self, data: Any) -> Any:
        given = {name: value for name, value in data.items() if value is not None} if isinstance(data, dict) else data
        return super().to_internal_value(given)


@extend_schema_field({"oneOf": [{"type": "string"}, {"type": "array", "items": {"type": "object"}}]})
class ContentField(serializers.CharField):
    """Of a list of parts, only the text is read."""

    def to_internal_value(self, data: Any) -> str:
        if isinstance(data, list) and all(isinstance(part, dict) for part in data):
            data = "\n".join(part["text"] for part in data if isinstance(part.get("text"), str))
        if not isinstance(data, str):
            raise serializers.ValidationError(_("Content is text, or a list of parts."))
        return super().to_internal_value(data)


class ChatMessageSerializer(TolerantSerializer):
    role = serializers.CharField(help_text="`system`, `developer`, `user` or `assistant`. Others are left out.")
    content = ContentField(default="", allow_blank=True)


class StreamOptionsSerializer(TolerantSerializer):
    include_usage = serializers.BooleanField(default=False)


class ChatSerializer(TolerantSerializer):
    model = serializers.CharField(
        max_length=200, default="", allow_blank=True, help_text="A snapshot's id. Any other name means the key's pin."
    )
    messages = ChatMessageSerializer(many=True, max_length=MAX_MESSAGES_SENT)  # type: ignore[call-arg]
    stream = serializers.BooleanField(default=False)
    stream_options = StreamOptionsSerializer(required=False)
    metadata = metadata_field()
    documents = documents_field()
    historical = serializers.BooleanField(default=False)
    shadow = serializers.BooleanField(default=False)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        sent = attrs["messages"]
        turns = [each for each in sent if each["role"] == "user" or (each["role"] == "assistant" and each["content"])]
        if not turns or turns[-1]["role"] != "user" or not turns[-1]["content"]:
            raise serializers.ValidationError(
                {"messages": _("The conversation must end with a user's question, in text.")}
            )
        question = turns[-1]["content"]
        too_long = _("The last turn is the question, which is at most %d characters.")
        _require_within(question, drafts.MAX_QUESTION_CHARACTERS, too_long)
        system = "\n\n".join(each["content"] for each in sent if each["role"] in ("system", "developer")).strip()
        _require_within(system, MAX_SYSTEM_CHARACTERS, _("System messages are at most %d characters in all."))
        told = [{"role": "system", "content": system}] if system else []
        return attrs | {"question": question, "messages": [*told, *_latest(turns[:-1])]}


def _require_within(text: str, most: int, message: str) -> None:
    if len(text) > most:
        raise RefusedError("context_length_exceeded", message % most, 400)


def _latest(turns: list[Turn]) -> list[Turn]:
    """A chat app sends its whole history each time, so a long one loses its oldest turns and is not refused."""
    kept, room = [], drafts.MAX_CONVERSATION_CHARACTERS
    for turn in reversed(turns[-drafts.MAX_MESSAGES :]):
        # An LLM that saw HCP's notes under earlier answers would copy them.
        content = without_notes(turn["content"]) if turn["role"] == "assistant" else turn["content"]
        if (room := room - len(content)) < 0:
            break
        if content:
            kept.append({"role": turn["role"], "content": content})
    return kept[::-1]


def run_asked_after(project: Project, question: str) -> Run | None:
    """The earlier answer whose outcome the user wants, if that is all the message asks."""
    named = LOOKUP.fullmatch(question)
    return project.runs.filter(pk=named[1], kind=RunKind.ANSWER).first() if named else None
