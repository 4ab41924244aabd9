"""API keys. A key is random enough that a plain SHA-256 of it is safe to store."""

import hashlib
import secrets
from collections.abc import Sequence
from datetime import datetime, timedelta

from django.db.models import Q, QuerySet
from django.utils import timezone

from accounts.models import Actor, ApiKey, Project
from core.changes import account_changed, changing

ROTATION_OVERLAP = timedelta(days=1)


def create_key(
    project: Project, name: str, scopes: Sequence[str], *, actor: Actor, expires_at: datetime | None = None
) -> tuple[ApiKey, str]:
    """Return the key and its secret, which cannot be shown again."""
    secret = _new_secret()
    with changing(project.pk):
        key = project.keys.create(
            name=name, prefix=secret[:10], sha256=_digest(secret), scopes=list(scopes), expires_at=expires_at
        )
        data = {"scopes": sorted(map(str, scopes))}
        account_changed.send(project, action="key.created", subject=key, actor=actor, data=data)
    return key, secret


def revoke_key(key: ApiKey, *, actor: Actor) -> None:
    with changing(key.project_id):
        if ApiKey.objects.filter(pk=key.pk, revoked_at=None).update(revoked_at=timezone.now()):
            account_changed.send(key.project, action="key.revoked", subject=key, actor=actor, data={})


def rotate_key(key: ApiKey, *, actor: Actor) -> str:
    """Give the key a new secret. The old one works for another day, so that apps can change over."""
    secret, now = _new_secret(), timezone.now()
    with changing(key.project_id):
        key.refresh_from_db()
        key.previous_sha256, key.previous_expires_at = key.sha256, now + ROTATION_OVERLAP
        key.prefix, key.sha256 = secret[:10], _digest(secret)
        key.save()
        account_changed.send(key.project, action="key.rotated", subject=key, actor=actor, data={})
    return secret


def valid_keys() -> QuerySet[ApiKey]:
    return ApiKey.objects.filter(Q(expires_at=None) | Q(expires_at__gt=timezone.now()), revoked_at=None)


def find_key(secret: str) -> ApiKey | None:
    digest = _digest(secret)
    matching = Q(sha256=digest) | Q(previous_sha256=digest, previous_expires_at__gt=timezone.now())
    return valid_keys().select_related("project").filter(matching).first()


def _new_secret() -> str:
    return f"hcp_{secrets.token_urlsafe(32)}"


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
