"""A project's whitelist of sources."""

from collections.abc import Sequence

from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.addresses import in_networks
from accounts.changes import changing
from accounts.errors import RefusedError
from accounts.keys import create_key, revoke_key
from accounts.models import Actor, ApiKey, Project, Scope
from audit.log import record
from ingestion.models import Source


def add_source(project: Project, name: str, *, actor: Actor) -> Source:
    with changing(project.pk):
        source = project.sources.create(name=name)
        record(project.pk, "source.added", source, actor=actor)
    return source


def allow_pushes(
    source: Source, networks: Sequence[str], *, actor: Actor, scopes: Sequence[str] = (Scope.INGEST,)
) -> str:
    """Give the source a key of its own, in place of any earlier one, and return the secret."""
    with changing(source.project_id):
        source.refresh_from_db()
        if source.key:
            revoke_key(source.key, actor=actor)
        source.key, secret = create_key(source.project, source.name, scopes, actor=actor)
        source.allowed_networks = list(networks)
        source.save()
        record(source.project_id, "source.pushes_allowed", source, actor=actor, networks=list(networks))
    return secret


def revoke_source(source: Source, *, actor: Actor) -> None:
    with changing(source.project_id):
        if Source.objects.filter(pk=source.pk, revoked_at=None).update(revoked_at=timezone.now()):
            if source.key:
                revoke_key(source.key, actor=actor)
            record(source.project_id, "source.revoked", source, actor=actor)


def pushing_source(key: ApiKey, address: str) -> Source:
    """The source behind a push, which needs both its own key and a listed address."""
    source = Source.objects.filter(key=key, revoked_at=None).first()
    if source and in_networks(address, source.allowed_networks):
        return source
    record(key.project_id, "push.refused", key, actor=key, address=address[:64])
    if source is None:
        raise RefusedError("not_a_source", _("Only the key of a whitelisted source may push documents."), 403)
    raise RefusedError("address_not_allowed", _("This source may not push from %s.") % address, 403)
