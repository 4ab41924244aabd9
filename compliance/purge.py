"""Purging a file that was uploaded by mistake, with all text derived from it."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial
from uuid import UUID

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import Actor
from compliance.erasure import Erasure, documents_behind
from compliance.models import Purge
from compliance.quotations import Quotations
from core import jobs
from core.caches import announce_purge
from core.changes import changing
from core.errors import RefusedError
from grounding.memos.erasure import erase_checks_of
from grounding.models import Recheck, Run, RunStatus, StoredVerdict, Withdrawal
from grounding.runs.outcomes import fail_run, reject_run, withdraw_run
from grounding.runs.verdict_json import load_verdict
from ingestion.documents.erasure import discard_file, erase_document
from ingestion.documents.file_store import DamagedError
from ingestion.documents.readings import load_reading
from ingestion.documents.standing import FALLEN
from ingestion.models import Document, DocumentStatus, Standing

LOOK_AGAIN = timedelta(seconds=10)


@dataclass
class Reach:
    """The runs that hold a document's text."""

    resting: set[UUID]
    retrieving: set[UUID]


def copies_of(document: Document) -> QuerySet[Document]:
    """Documents with the same bytes share one stored file, so they go together."""
    return document.project.documents.filter(sha256=document.sha256).exclude(status=DocumentStatus.PURGED)


def purge_document(document: Document, *, actor: Actor) -> None:
    started = timezone.now()
    # Looking through every run is slow, so only those that changed meanwhile are looked at under the lock.
    erasures = {copy.pk: Erasure(copy, _quotations_of(copy)) for copy in copies_of(document)}
    reaches = {pk: reach_of(erasure, _runs_on(erasure.document)) for pk, erasure in erasures.items()}
    prompted = {pk: erasure.prompted_runs() for pk, erasure in erasures.items()}
    with changing(document.project_id):
        for copy in copies_of(document):
            if copy.status == DocumentStatus.READING or copy.pk not in erasures:
                message = _("%s is still being read. Withdraw it now, and purge it once that has ended.")
                raise RefusedError("being_read", message % copy.name)
            erasure, reach = erasures[copy.pk], reaches[copy.pk]
            under_way = _runs_on(copy).filter(_active_since(started)).distinct()
            job = Purge.objects.create(document=copy, runs_under_way=list(under_way.values_list("pk", flat=True)))
            late = reach_of(erasure, under_way)
            erase_document(copy, actor=actor)
            _erase(erasure, Reach(reach.resting | late.resting, reach.retrieving | late.retrieving), actor)
            erasure.erase_examples(prompted[copy.pk])
            erase_checks_of(copy, erasure.quotations.are_in, actor=actor)
            transaction.on_commit(partial(discard_file, copy), robust=True)
            job.wake_worker()


def finish_purge(purge_id: str) -> None:
    with jobs.leased(Purge, purge_id) as job:
        if job is None:
            return
        announce_purge()
        discard_file(job.document)
        erasure, runs = Erasure(job.document, Quotations([])), Run.objects.filter(pk__in=job.runs_under_way)
        with changing(job.document.project_id):
            still_working = runs.filter(_unfinished()).exists()
            _erase(erasure, reach_of(erasure, runs), None)
            if still_working:
                job.put_off(timezone.now() + LOOK_AGAIN, attempts=0)
            else:
                job.finish()


def resting_runs(document: Document) -> QuerySet[Run]:
    """The runs whose text a purge of this document would erase."""
    reaches = [reach_of(Erasure(copy, _quotations_of(copy)), _runs_on(copy)) for copy in copies_of(document)]
    return Run.objects.filter(pk__in=[pk for reach in reaches for pk in reach.resting])


def reach_of(erasure: Erasure, runs: QuerySet[Run]) -> Reach:
    """A run rests on a document if it cites it, was confined to it, or quotes it and cites no other."""
    reach = Reach(set(runs.filter(scope=[erasure.key]).values_list("pk", flat=True)), set())
    for model in (StoredVerdict, Recheck):
        mentioning = model.objects.filter(run__in=runs, content__icontains=erasure.key)
        for run_id, content in mentioning.values_list("run", "content").iterator(200):
            cites = erasure.key in documents_behind(load_verdict(content))
            (reach.resting if cites else reach.retrieving).add(run_id)
    reach.retrieving |= set(runs.filter(remarks__icontains=erasure.key).values_list("pk", flat=True))
    columns = ("pk", "verdict__cited_documents", "question", "draft", "rechecks__draft", "verdicts__draft")
    for run_id, *context in runs.values_list("pk", "messages", "metadata").iterator(200):
        if erasure.quotations.are_in(context):
            reach.retrieving.add(run_id)
    for run_id, cited, *texts in runs.values_list(*columns).iterator(200):
        if run_id not in reach.resting and erasure.quotations.are_in(texts):
            (reach.retrieving if cited else reach.resting).add(run_id)
    # Runs that shared one review were released with one run's verdict.
    reach.resting |= set(runs.filter(release__run__in=reach.resting).values_list("pk", flat=True))
    return reach


def _erase(erasure: Erasure, reach: Reach, actor: Actor) -> None:
    for run in Run.objects.filter(pk__in=reach.resting).iterator(200):
        _end(run, erasure.document, actor)
        erasure.erase_run(run)
    for run in Run.objects.filter(pk__in=reach.retrieving - reach.resting).iterator(200):
        erasure.erase_passages(run)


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


def _runs_on(document: Document) -> QuerySet[Run]:
    return Run.objects.filter(snapshot__in=document.pins.values("snapshot"))


def _unfinished() -> Q:
    return Run.UNFINISHED | Q(rechecks__wake_at__isnull=False)


def _active_since(moment: datetime) -> Q:
    # A job writes its row some time after the row was made, and may have waited long.
    recently = moment - timedelta(hours=1)
    return _unfinished() | Q(verdicts__created_at__gte=moment - LOOK_AGAIN) | Q(rechecks__created_at__gte=recently)


def _quotations_of(document: Document) -> Quotations:
    texts = []
    for reading_id in document.readings.values_list("pk", flat=True):
        with suppress(DamagedError):
            texts.append(load_reading(reading_id).text)
    return Quotations(texts)
