"""Lists come a page at a time, newest first."""

from typing import Any

from drf_spectacular.utils import OpenApiParameter, inline_serializer
from rest_framework import serializers
from rest_framework.pagination import CursorPagination

CURSOR = OpenApiParameter("cursor", description="Follow `next` instead of setting this.")


class Newest(CursorPagination):
    ordering = "-created_at"
    page_size = 100


def page_of(item: type[serializers.BaseSerializer[Any]]) -> serializers.Serializer[Any]:
    link = serializers.URLField
    fields = {"results": item(many=True), "next": link(allow_null=True), "previous": link(allow_null=True)}
    return inline_serializer(item.__name__.removesuffix("Serializer") + "Page", fields)
