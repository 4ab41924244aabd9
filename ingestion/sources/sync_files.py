"""The fetching half of a sync."""

from dataclasses import asdict
from typing import Any

from audit.encryption import UndecryptableError, decrypt
from audit.hashing import sha256_of
from audit.log import record
from core import jobs
from core.bilingual import Bilingual
from core.changes import changing
from core.errors import RefusedError
from ingestion.alerts import alert_admins
from ingestion.documents.intake import MAX_UPLOAD_MEGABYTES, add_documents
from ingestion.models import Source, Sync, SyncStatus
from ingestion.sources.sync_schedule import advance_syncs
from ingestion.sources.url_download import FetchError, fetch, host_of

PULL_FAILED = Bilingual(
    "来源“{name}”有 {count} 个地址未能拉取，其文档可能已过时。",
    "{count} of the URLs of {name} could not be pulled, so its documents may be out of date.",
)


def pull_source(sync_id: str) -> None:
    with jobs.leased(Sync, sync_id) as sync:
        if sync is None:
            return
        if sync.attempts > jobs.MAX_ATTEMPTS:
            sync.finish(("gave_up", jobs.GAVE_UP), status=SyncStatus.FAILED)
            return
        source = sync.source
        failures = [failure for url in source.urls if (failure := _pull(sync, url))]
        with changing(source.project_id):
            if sync.finish(status=SyncStatus.READING, failures=failures):
                _alert_to_new_failures(sync)
                advance_syncs(source)


def _pull(sync: Sync, url: str) -> dict[str, Any] | None:
    """Take in what the URL holds, or say why not."""
    source = sync.source
    if not Source.objects.filter(pk=source.pk, revoked_at=None).exists():
        return None
    hosts = {*map(host_of, source.urls), *source.redirect_hosts}
    try:
        fetched = fetch(url, hosts, _credential(source), MAX_UPLOAD_MEGABYTES)
        sync.documents.add(*add_documents(source, fetched.name, fetched.content, actor=None, origin=url))
    except FetchError as error:
        facts = {"code": error.code, "host": host_of(url), "url_sha256": sha256_of(url)}
        record(source.project_id, "pull.refused", source, actor=None, **facts)
        return {"url": url, "code": error.code, **asdict(error.message)}
    except RefusedError as refusal:
        return {"url": url, "code": refusal.code, "zh": refusal.message, "en": refusal.message}
    return None


def _credential(source: Source) -> dict[str, str]:
    if not source.credential:
        return {}
    try:
        name, _, value = decrypt(source.credential).partition(": ")
    except UndecryptableError:
        raise FetchError("credential") from None
    return {name: value}


def _alert_to_new_failures(sync: Sync) -> None:
    """Once, and not again at every scheduled pull."""
    source = sync.source
    before = source.syncs.filter(pk__lt=sync.pk).order_by("pk").last()
    known = {failure["url"] for failure in before.failures} if before else set()
    if any(failure["url"] not in known for failure in sync.failures):
        alert_admins(
            source.project, PULL_FAILED.format(name=source.name, count=len(sync.failures)), "source", source.pk
        )
