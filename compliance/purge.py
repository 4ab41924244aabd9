"""Purging a file that was uploaded by mistake, with all text derived from it."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import partial, reduce
from operator import or_
from uuid import UUID

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import Actor
from compliance.erasure import Erasure
from compliance.models import Purge
from compliance.reach import Reach, reach_of
from compliance.traces import Traces
from core import jobs
from core.caches import announce_purge
from core.changes import changing
from core.errors import RefusedError
from grounding.memos.erasure import erase_checks_of
from grounding.models import Run, RunStatus, Withdrawal
from grounding.runs.outcomes import fail_run, reject_run, withdraw_run
from ingestion.documents.erasure import discard_file, erase_document
from ingestion.documents.standing import FALLEN
from ingestion.models import Document, DocumentStatus, Standing

LOOK_AGAIN = timedelta(seconds=10)


def copies_of(document: Document) -> QuerySet[Document]:
    """Documents with the same bytes share one stored file, so they go together."""
    return document.project.documents.filter(sha256=document.sha256).exclude(status=DocumentStatus.PURGED)


def purge_document(document: Document, *, actor: Actor, words: Sequence[str] = ()) -> None:
    started, traces, runs = timezone.now(), Traces.of(document, words), document.project.runs.all()
    # Looking through every run is slow, so only those that changed meanwhile are looked at under the lock.
    reaches = {copy.pk: reach_of(copy.pk, traces, runs) for copy in copies_of(document)}
    prompted = Erasure(document, traces).prompted_runs()
    with changing(document.project_id):
        for copy in copies_of(document):
            if copy.status == DocumentStatus.READING or copy.pk not in reaches:
                message = _("%s is still being read. Withdraw it now, and purge it once that has ended.")
                raise RefusedError("being_read", message % copy.name)
            erasure, under_way = Erasure(copy, traces), runs.filter(pk__in=_active_since(started, runs))
            on_it = under_way.filter(snapshot__in=copy.pins.values("snapshot")).values_list("pk", flat=True)
            job = Purge.objects.create(document=copy, runs_under_way=list(on_it))
            reach = reaches[copy.pk] | reach_of(copy.pk, traces, under_way)
            erase_document(copy, actor=actor)
            _erase(erasure, reach, actor)
            erasure.erase_written()
            erasure.erase_examples(prompted)
            erase_checks_of(copy, traces.are_in, actor=actor)
            transaction.on_commit(partial(discard_file, copy), robust=True)
            job.wake_worker()


def finish_purge(purge_id: str) -> None:
    with jobs.leased(Purge, purge_id) as job:
        if job is None:
            return
        announce_purge()
        discard_file(job.document)
        # The text is gone by now, so late verdicts are known by the document's id alone.
        traces, runs = Traces(job.document), Run.objects.filter(pk__in=job.runs_under_way)
        with changing(job.document.project_id):
            still_working = runs.filter(_unfinished()).exists()
            _erase(Erasure(job.document, traces), reach_of(job.document_id, traces, runs), None)
            if still_working:
                job.put_off(timezone.now() + LOOK_AGAIN, attempts=0)
            else:
                job.finish()


def foreseen_reach(document: Document, words: Sequence[str]) -> Reach:
    traces, runs = Traces.of(document, words), document.project.runs.all()
    return reduce(or_, (reach_of(copy.pk, traces, runs) for copy in copies_of(document)), Reach())


def _erase(erasure: Erasure, reach: Reach, actor: Actor) -> None:
    for run in Run.objects.filter(pk__in=reach.resting).iterator(200):
        # Ending one run may settle another that shares its review.
        run.refresh_from_db()
        _end(run, erasure.document, actor)
        erasure.erase_run(run)
    for run in Run.objects.filter(pk__in=reach.touched).iterator(200):
        erasure.erase_parts(run)


def _end(run: Run, document: Document, actor: Actor) -> None:
    """An erased answer can be neither released nor reviewed."""
    cause = FALLEN[Standing.PURGED].format(name=document.name)
    for recheck in run.rechecks.filter(wake_at__isnull=False):
        recheck.finish(("purged", cause))
    if not run.is_finished:
        fail_run(run, "purged", cause)
    elif run.is_out:
        withdraw_run(run, actor=actor, reason=Withdrawal.PURGED)
    elif run.status == RunStatus.PENDING_REVIEW:
        reject_run(run, actor=actor)


def _unfinished() -> Q:
    return Run.UNFINISHED | Q(rechecks__wake_at__isnull=False)


def _active_since(moment: datetime, runs: QuerySet[Run]) -> set[UUID]:
    # A job writes its row some time after the row was made, and may have waited long.
    recently = moment - timedelta(hours=1)
    active = _unfinished() | Q(verdicts__created_at__gte=moment - LOOK_AGAIN) | Q(rechecks__created_at__gte=recently)
    return set(runs.filter(active).values_list("pk", flat=True))
