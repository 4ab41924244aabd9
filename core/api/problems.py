"""Errors as RFC 9457 problem details."""

import logging
from collections.abc import Iterator
from http import HTTPStatus
from typing import Any

from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from django.db import OperationalError
from django.http import Http404, JsonResponse
from django.utils.translation import gettext as _
from rest_framework import serializers
from rest_framework.exceptions import APIException, ValidationError

from core.errors import RefusedError

logger = logging.getLogger(__name__)


class ProblemSerializer(serializers.Serializer[Any]):
    type = serializers.CharField()
    title = serializers.CharField()
    status = serializers.IntegerField()
    code = serializers.CharField(help_text="A stable name for the cause.")
    detail = serializers.CharField(help_text="The cause, in the language of Accept-Language.")


PROBLEM = {("4XX", "application/problem+json"): ProblemSerializer}


def problem(status: int, code: str, detail: str, **members: Any) -> JsonResponse:
    body = {"type": "about:blank", "title": HTTPStatus(status).phrase, "status": status, "code": code}
    # Text echoed from a request may hold lone surrogates, which UTF-8 cannot carry.
    detail = detail.encode(errors="replace").decode()
    return JsonResponse(
        body | {"detail": detail} | members,
        status=status,
        content_type="application/problem+json",
        json_dumps_params={"ensure_ascii": False},
    )


def handle_exception(error: Exception, context: dict[str, Any]) -> JsonResponse | None:
    if isinstance(error, RefusedError):
        return problem(error.status, error.code, error.message)
    if isinstance(error, Http404):
        return problem(404, "not_found", _("This project has nothing with that id."))
    if isinstance(error, RequestDataTooBig):
        megabytes = settings.DATA_UPLOAD_MAX_MEMORY_SIZE // 2**20
        return problem(413, "too_large", _("A JSON body may be at most %d MB.") % megabytes)
    if isinstance(error, OperationalError):
        response = problem(503, "unavailable", _("The database is not available. Try again shortly."))
        response["Retry-After"] = "2"
        return response
    if isinstance(error, ValidationError):
        errors = [{"field": field, "detail": detail} for field, detail in _flatten(error.detail)]
        return problem(400, "invalid", " ".join("{field}: {detail}".format(**e) for e in errors), errors=errors)
    if not isinstance(error, APIException):
        return None
    response = problem(error.status_code, str(error.get_codes()), str(error.detail))
    if challenge := getattr(error, "auth_header", None):
        response["WWW-Authenticate"] = challenge
    if wait := getattr(error, "wait", None):
        response["Retry-After"] = str(int(wait))
    return response


def problem_of(error: Exception) -> JsonResponse:
    """For a protocol that must report every error in its own way, even one that nobody expected."""
    if (known := handle_exception(error, {})) is not None:
        return known
    logger.error("A request failed", exc_info=error)
    return problem(500, "server_error", _("Something went wrong on the server. Nothing was released."))


def _flatten(detail: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[str, str]]:
    if isinstance(detail, str):
        yield ".".join(path) or "body", detail.encode(errors="replace").decode()
        return
    for name, inner in detail.items() if isinstance(detail, dict) else enumerate(detail):
        unnamed = name == "non_field_errors" or (isinstance(name, int) and isinstance(inner, str))
        yield from _flatten(inner, path if unnamed else (*path, str(name).encode(errors="replace").decode()))
