"""The tools. Each takes and gives what its REST request does, with the key's pin for a missing `snapshot`."""

import json
import tomllib
from collections.abc import Callable
from importlib.resources import files
from typing import Any, NamedTuple

from django.utils.translation import gettext as _
from rest_framework import serializers
from rest_framework.renderers import JSONRenderer

from accounts.api.authentication import require_scope
from accounts.models import ApiKey, Scope
from core.api.problems import problem_of
from core.api.serializers import StrictSerializer, validated
from core.errors import RefusedError
from grounding.amendments.api import ArticleQuerySerializer, ConsolidatedSerializer
from grounding.amendments.consolidated import provisions_as_amended
from grounding.api.replies import run_replies
from grounding.api.requests import VerificationSerializer, submit_verification
from grounding.gateway.pins import pinned_id, sealed_snapshots, snapshot_id_for
from grounding.models import Run
from grounding.retrieval.api import search_reply
from grounding.runs.lifecycle import load_run
from ingestion.documents.standing import refusing_damage
from ingestion.models import Snapshot
from ingestion.snapshots.sealing import load_snapshot

Arguments = dict[str, Any]

_DESCRIBED = tomllib.loads((files(__package__) / "tools.toml").read_text(encoding="utf-8"))
INSTRUCTIONS: str = _DESCRIBED["instructions"]
READERS = (Scope.VERIFY, Scope.AUDIT)
# Many clients give up on a call after a minute.
WAIT_SECONDS = 50
# More would crowd an agent's context.
LONGEST_WHOLE_DOCUMENT = 30_000


class ProvisionQuerySerializer(ArticleQuerySerializer):
    document = serializers.UUIDField()


class RunQuerySerializer(StrictSerializer):
    id = serializers.UUIDField()


def _list_snapshots(key: ApiKey, arguments: Arguments) -> dict[str, Any]:
    validated(StrictSerializer, arguments)
    snapshots = [{"id": each.pk, "created_at": each.created_at} for each in sealed_snapshots(key.project)]
    return {"pinned": pinned_id(key), "snapshots": snapshots}


def _search(key: ApiKey, arguments: Arguments) -> dict[str, Any]:
    snapshot = _take_snapshot(key, arguments)
    return {"snapshot": snapshot.pk, **search_reply(snapshot, arguments)}


def _read_provision(key: ApiKey, arguments: Arguments) -> dict[str, Any]:
    snapshot = _take_snapshot(key, arguments)
    asked = validated(ProvisionQuerySerializer, arguments)
    with refusing_damage():
        provisions = provisions_as_amended(snapshot, asked["document"], asked["article"])
    if not asked["article"] and sum(len(each.text) for each in provisions) > LONGEST_WHOLE_DOCUMENT:
        raise RefusedError("too_large", _("This document is too long to read whole. Name an article."), 413)
    return {"snapshot": snapshot.pk, **ConsolidatedSerializer({"provisions": provisions}).data}


def _verify_answer(key: ApiKey, arguments: Arguments) -> dict[str, Any]:
    snapshot = _take_snapshot(key, arguments)
    body = validated(VerificationSerializer, arguments | {"snapshot": snapshot.pk})
    return _awaited(key, submit_verification(key, body))


def _get_run(key: ApiKey, arguments: Arguments) -> dict[str, Any]:
    return _awaited(key, load_run(key.project, validated(RunQuerySerializer, arguments)["id"]))


def _take_snapshot(key: ApiKey, arguments: Arguments) -> Snapshot:
    return load_snapshot(key.project, snapshot_id_for(key, str(arguments.pop("snapshot", ""))))


def _awaited(key: ApiKey, run: Run) -> dict[str, Any]:
    run.sleep_until_finished(0 if run.is_finished else WAIT_SECONDS)
    return run_replies([load_run(key.project, run.pk)])[0]


class Tool(NamedTuple):
    scopes: tuple[Scope, ...]
    call: Callable[[ApiKey, Arguments], dict[str, Any]]


TOOLS = {
    "list_snapshots": Tool(READERS, _list_snapshots),
    "search": Tool(READERS, _search),
    "read_provision": Tool(READERS, _read_provision),
    "verify_answer": Tool((Scope.VERIFY,), _verify_answer),
    "get_run": Tool(READERS, _get_run),
}


def tools_for(key: ApiKey) -> list[dict[str, Any]]:
    usable = (name for name, tool in TOOLS.items() if set(tool.scopes) & set(key.scopes))
    return [{"name": name, **_DESCRIBED[name]} for name in usable]


def call_tool(key: ApiKey, name: str, arguments: Arguments) -> dict[str, Any]:
    """A refusal is a result too, so that the agent can read it and do better."""
    try:
        require_scope(key, TOOLS[name].scopes)
        given = {argument: value for argument, value in arguments.items() if value is not None}
        text, is_error = JSONRenderer().render(TOOLS[name].call(key, given)).decode(), False
    except Exception as error:
        text, is_error = problem_of(error).content.decode(), True
    return {"content": [{"type": "text", "text": text}], "structuredContent": json.loads(text), "isError": is_error}
