"""Narrowing the list of runs."""

import json
import re
from typing import Any

from django.db.models import Q, QuerySet
from django.http import QueryDict
from drf_spectacular.utils import OpenApiParameter
from rest_framework import serializers

from grounding.api.requests import metadata_field
from grounding.models import Run, RunStatus

METADATA_KEY = re.compile(r"metadata\[(.+)\]", re.DOTALL)
# A query is all text, so `42` also finds the number, and `true` the truth value.
LITERAL = re.compile(r"true|false|-?(?:0|[1-9][0-9]{0,30})(?:\.[0-9]{1,30})?")
METADATA = OpenApiParameter(
    "metadata",
    {"type": "object", "additionalProperties": {"type": "string"}},
    style="deepObject",
    explode=True,
    description="`metadata[key]=value` keeps runs whose metadata has that value under that key.",
)


class RunFilterSerializer(serializers.Serializer[Any]):
    status = serializers.ChoiceField(RunStatus.choices, required=False)
    snapshot = serializers.CharField(max_length=40, required=False)
    bulk = serializers.UUIDField(required=False)
    outdated = serializers.BooleanField(required=False)


def filtered(runs: QuerySet[Run], query: QueryDict) -> QuerySet[Run]:
    wanted = RunFilterSerializer(data=query.dict())
    wanted.is_valid(raise_exception=True)
    columns = dict(wanted.validated_data)
    if "outdated" in columns:
        columns["outdated__isnull"] = not columns.pop("outdated")
    metadata = {key[1]: text for name, text in query.items() if (key := METADATA_KEY.fullmatch(name))}
    return runs.filter(*(_having(*each) for each in metadata_field().run_validation(metadata).items()), **columns)


def _having(key: str, text: str) -> Q:
    as_text = Q(metadata__contains={key: text})
    return as_text | Q(metadata__contains={key: json.loads(text)}) if LITERAL.fullmatch(text) else as_text
