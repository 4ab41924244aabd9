"""Erasing a memo with the comments on it, at its writer's wish or in a purge."""

from collections.abc import Callable

from django.db import transaction

from accounts.models import Actor
from audit.log import record
from core.caches import announce_purge
from core.changes import changing
from grounding.memos.models import Check, CheckStatus
from ingestion.models import Document

_ERASED: dict[str, object] = {
    "status": CheckStatus.ERASED,
    "name": "",
    "file": b"",
    "content": b"",
    "findings": {},
    "error": None,
}


def erase_check(check: Check, *, actor: Actor) -> None:
    with changing(check.project_id):
        check.finish()  # a worker that has it can then store nothing more
        if Check.objects.filter(pk=check.pk).exclude(status=CheckStatus.ERASED).update(**_ERASED):
            record(check.project_id, "check.erased", check, actor=actor)
            transaction.on_commit(announce_purge, robust=True)


def erase_checks_of(document: Document, is_quoted: Callable[[str], bool], *, actor: Actor) -> None:
    """Those that are the document or quote it, that rest on it, or that are still being checked against it."""
    snapshots = set(document.pins.values_list("snapshot", flat=True))
    for check in document.project.checks.defer("file").exclude(status=CheckStatus.ERASED).iterator(20):
        rests_on_it = str(document.pk) in check.report.sources
        is_under_way = not check.is_finished and check.snapshot_id in snapshots
        if check.sha256 == document.sha256 or rests_on_it or is_under_way or is_quoted(check.text):
            erase_check(check, actor=actor)
