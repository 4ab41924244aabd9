"""Changes to a project's webhook endpoints."""

import secrets
from base64 import b64encode
from collections.abc import Sequence
from datetime import timedelta

from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import Project, User
from audit.encryption import encrypt
from audit.hashing import sha256_of
from audit.log import record
from core.changes import changing
from core.errors import RefusedError
from review.integrations.webhooks.models import Endpoint

MAX_ENDPOINTS = 20
OVERLAP = timedelta(hours=24)


def add_endpoint(project: Project, url: str, events: Sequence[str], *, actor: User) -> tuple[Endpoint, str]:
    """The secret is returned once, to be shown once."""
    secret = _new_secret()
    with changing(project.pk):
        if project.endpoints.count() >= MAX_ENDPOINTS:
            raise RefusedError("too_many", _("A project has at most %d endpoints.") % MAX_ENDPOINTS)
        endpoint = project.endpoints.create(url=url, events=list(events), secret=encrypt(secret))
        record(project.pk, "endpoint.added", endpoint, actor=actor, url_sha256=sha256_of(url), events=list(events))
    return endpoint, secret


def change_endpoint(endpoint: Endpoint, url: str, events: Sequence[str], *, paused: bool, actor: User | None) -> None:
    with changing(endpoint.project_id):
        Endpoint.objects.filter(pk=endpoint.pk).update(url=url, events=list(events), paused=paused)
        facts = {"url_sha256": sha256_of(url), "events": list(events), "paused": paused}
        record(endpoint.project_id, "endpoint.changed", endpoint, actor=actor, **facts)


def rotate_secret(endpoint: Endpoint, *, actor: User) -> str:
    """For a day both secrets sign, so that the app can change over without losing an event."""
    secret = _new_secret()
    with changing(endpoint.project_id):
        endpoint.refresh_from_db()
        endpoint.previous_secret, endpoint.previous_expires_at = endpoint.secret, timezone.now() + OVERLAP
        endpoint.secret = encrypt(secret)
        endpoint.save()
        record(endpoint.project_id, "endpoint.rotated", endpoint, actor=actor)
    return secret


def remove_endpoint(endpoint: Endpoint, *, actor: User) -> None:
    with changing(endpoint.project_id):
        record(endpoint.project_id, "endpoint.removed", endpoint, actor=actor)
        endpoint.delete()


def _new_secret() -> str:
    return "whsec_" + b64encode(secrets.token_bytes(32)).decode()
