"""A project's whitelist of sources."""

import logging
from collections.abc import Sequence
from urllib.parse import urlsplit

from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.keys import create_key, revoke_key
from accounts.models import Actor, ApiKey, Project, Scope
from audit.encryption import encrypt
from audit.hashing import canonical_sha256, sha256_of
from audit.log import record
from core.changes import changing
from core.errors import RefusedError
from core.networks import in_networks
from ingestion.documents.standing import earlier_versions, standing_lost
from ingestion.models import Source
from ingestion.sources.url_download import host_of

logger = logging.getLogger(__name__)


def add_source(project: Project, name: str, *, actor: Actor) -> Source:
    with changing(project.pk):
        source = project.sources.create(name=name)
        record(project.pk, "source.added", source, actor=actor)
    return source


def rename_source(source: Source, name: str, *, actor: Actor) -> None:
    with changing(source.project_id):
        if Source.objects.filter(pk=source.pk).exclude(name=name).update(name=name):
            record(source.project_id, "source.renamed", source, actor=actor)


def allow_pushes(
    source: Source, networks: Sequence[str], *, actor: Actor, scopes: Sequence[str] = (Scope.INGEST,)
) -> str:
    """Give the source a key of its own, in place of any earlier one, and return the secret."""
    with changing(source.project_id):
        source.refresh_from_db()
        if source.revoked_at:
            raise RefusedError("source_revoked", _("This source is no longer on the whitelist."), 403)
        if source.key:
            revoke_key(source.key, actor=actor)
        source.key, secret = create_key(source.project, source.name, scopes, actor=actor)
        source.allowed_networks = list(networks)
        source.save()
        record(source.project_id, "source.pushes_allowed", source, actor=actor, networks=list(networks))
    return secret


def set_networks(source: Source, networks: Sequence[str], *, actor: Actor) -> None:
    with changing(source.project_id):
        source.allowed_networks = list(networks)
        source.save(update_fields=["allowed_networks"])
        record(source.project_id, "source.networks_set", source, actor=actor, networks=list(networks))


def configure_pulls(
    source: Source,
    urls: Sequence[str],
    *,
    actor: Actor,
    redirect_hosts: Sequence[str] = (),
    every_hours: int | None = None,
    credential: str | None = None,
) -> None:
    """`credential` is an HTTP header, "" for none, or None to keep the stored one."""
    hosts = sorted(set(map(host_of, urls)))
    with changing(source.project_id):
        source.refresh_from_db()
        if credential is not None:
            source.credential = credential and encrypt(credential)
        elif source.credential and set(map(_origin, urls)) - set(map(_origin, source.urls)):
            # Or any admin could read it, by listing a server of their own.
            raise RefusedError("credential_needed", _("To pull from a new host, enter the credential again."), 400)
        source.urls, source.redirect_hosts, source.pull_every_hours = list(urls), list(redirect_hosts), every_hours
        source.save()
        facts = {"hosts": hosts, "redirect_hosts": list(redirect_hosts), "urls_sha256": canonical_sha256(list(urls))}
        record(source.project_id, "source.pulls_set", source, actor=actor, every_hours=every_hours, **facts)


def _origin(url: str) -> tuple[str, str]:
    return urlsplit(url).scheme, host_of(url)


def revoke_source(source: Source, *, actor: Actor) -> None:
    with changing(source.project_id):
        if Source.objects.filter(pk=source.pk, revoked_at=None).update(revoked_at=timezone.now(), credential=""):
            source.refresh_from_db()
            if source.key:
                revoke_key(source.key, actor=actor)
            record(source.project_id, "source.revoked", source, actor=actor)
            documents = list(source.documents.all())
            superseding = source.documents.filter(predecessors__isnull=False).distinct()
            earlier = [old for document in superseding for old in earlier_versions(document)]
            standing_lost.send(source.project, documents=documents + earlier)


def pushing_source(key: ApiKey, address: str) -> Source:
    """The source behind a push, which needs both its own key and a listed address."""
    source = Source.objects.filter(key=key, revoked_at=None).first()
    if source is None:
        raise RefusedError("not_a_source", _("Only the key of a whitelisted source may push documents."), 403)
    if not in_networks(address, source.allowed_networks):
        raise RefusedError("address_not_allowed", _("This source may not push from %s.") % address, 403)
    return source


def log_refused_push(secret: str, address: str, code: str) -> None:
    """Log it in the key's project, even if the key is revoked. A key that never existed has no project."""
    key = ApiKey.objects.filter(sha256=sha256_of(secret)).first()
    address = address[:64] if address.isprintable() else ""
    if key:
        record(key.project_id, "push.refused", key, actor=key, address=address, code=code)
    else:
        logger.warning("Refused a push from %s, which had no known key", address)
