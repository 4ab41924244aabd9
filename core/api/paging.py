"""Lists come a page at a time, newest first."""

from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from drf_spectacular.utils import OpenApiParameter, inline_serializer
from rest_framework import serializers
from rest_framework.exceptions import NotFound
from rest_framework.pagination import CursorPagination
from rest_framework.request import Request

from core.errors import RefusedError

CURSOR = OpenApiParameter("cursor", description="Follow `next` instead of setting this.")


class Newest(CursorPagination):
    ordering = "-created_at"
    page_size = 100

    def paginate_queryset(self, queryset: Any, request: Request, view: Any = None) -> list[Any] | None:
        try:
            cursor = self.decode_cursor(request)
            if cursor and cursor.position is not None:
                column = queryset.model._meta.get_field(str(self.ordering).removeprefix("-"))
                column.clean(cursor.position, None)
        except (NotFound, ValidationError, ValueError):
            raise RefusedError("invalid_cursor", _("That is no cursor of this list. Follow `next`."), 400) from None
        return super().paginate_queryset(queryset, request, view)


def page_of(item: type[serializers.BaseSerializer[Any]]) -> serializers.Serializer[Any]:
    link = serializers.URLField
    fields = {"results": item(many=True), "next": link(allow_null=True), "previous": link(allow_null=True)}
    return inline_serializer(item.__name__.removesuffix("Serializer") + "Page", fields)
