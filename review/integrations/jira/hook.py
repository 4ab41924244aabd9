"""Jira's own webhook. It only prompts a look at the issue, so a late or repeated call can do no harm."""

import hmac
from uuid import UUID

import msgspec
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from audit.encryption import UndecryptableError, decrypt
from core.api.problems import problem
from review.integrations.jira.models import Connection
from review.integrations.jira.tickets import look_again, tickets_of


class Issue(msgspec.Struct):
    id: int


class Call(msgspec.Struct):
    issue: Issue | None = None


@csrf_exempt
@require_POST
def receive(request: HttpRequest, hook_id: UUID) -> HttpResponse:
    connection = Connection.objects.filter(hook_id=hook_id).first()
    if connection is None or not _is_signed(request, connection):
        return problem(401, "bad_signature", _("X-Hub-Signature does not match the body."))
    try:
        call = msgspec.json.decode(request.body, type=Call, strict=False)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        return problem(400, "invalid", _("The body is not a Jira event."))
    if call.issue and connection.enabled:
        look_again(connection.pk, tickets_of(connection).filter(site=connection.url, issue_id=str(call.issue.id)))
    return HttpResponse(status=204)


def _is_signed(request: HttpRequest, connection: Connection) -> bool:
    try:
        digest = hmac.digest(decrypt(connection.hook_secret).encode(), request.body, "sha256")
    except UndecryptableError:
        return False
    return constant_time_compare(request.headers.get("X-Hub-Signature", ""), f"sha256={digest.hex()}")
