"""Purging a file that was uploaded by mistake, with all text derived from it."""

import json
import time
from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import partial, reduce
from operator import or_
from uuid import UUID

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import Actor, User
from audit.encryption import decrypt, encrypt
from audit.log import record
from compliance.erasure import Erasure
from compliance.models import Purge, PurgeOrder
from compliance.reach import Reach, reach_of
from compliance.traces import Traces
from core import jobs
from core.bilingual import Bilingual
from core.caches import announce_purge
from core.changes import changing
from core.errors import RefusedError
from grounding.memos.erasure import erase_checks_of
from grounding.models import Run, RunStatus, Withdrawal
from grounding.runs.outcomes import fail_run, reject_run, withdraw_run
from ingestion.alerts import alert_admins
from ingestion.documents.erasure import discard_file, erase_document
from ingestion.documents.standing import FALLEN
from ingestion.models import Document, DocumentStatus, Standing

LOOK_AGAIN = timedelta(seconds=10)
# Erasing this many keeps the project locked for about a second.
RUNS_A_STEP = 25
# The admin's request waits for the first turn. Later ones are long, as each begins by comparing the library again.
FIRST_TURN_SECONDS = 10
TURN_SECONDS = 120
FORESEEN_RUNS = 20_000
NOT_PURGED = Bilingual("{name} 的清除未能完成，请重新清除。", "The purge of {name} could not finish. Purge it again.")


def copies_of(document: Document) -> QuerySet[Document]:
    """Documents with the same bytes share one stored file, so they go together."""
    return document.project.documents.filter(sha256=document.sha256).exclude(status=DocumentStatus.PURGED)


def purge_under_way(document: Document) -> PurgeOrder | None:
    return PurgeOrder.objects.filter(PurgeOrder.UNFINISHED, document__in=copies_of(document)).first()


def purge_document(document: Document, *, actor: User | None, words: Sequence[str] = ()) -> None:
    """A small project's purge ends here. A worker takes over what one short turn leaves."""
    with changing(document.project_id):
        if copy := copies_of(document).filter(status=DocumentStatus.READING).first():
            message = _("%s is still being read. Withdraw it now, and purge it once that has ended.")
            raise RefusedError("being_read", message % copy.name)
        if purge_under_way(document) or not copies_of(document).exists():
            raise RefusedError("purged", _("%s is being purged already.") % document.name)
        order = PurgeOrder.objects.create(document=document, actor=actor, words=encrypt(json.dumps([*words])))
        record(document.project_id, "document.purge_ordered", document, actor=actor)
    continue_purge(str(order.pk), FIRST_TURN_SECONDS)


def continue_purge(order_id: str, seconds: float = TURN_SECONDS) -> None:
    """The runs go first, since they are found by the document's text."""
    with jobs.leased(PurgeOrder, order_id) as order:
        if order is None:
            return
        if order.attempts > jobs.MAX_ATTEMPTS:
            _give_up(order)
            return
        turn_ends = time.monotonic() + seconds
        traces = Traces.of(order.document, json.loads(decrypt(order.words)))
        while _erase_next_runs(order, traces):
            if time.monotonic() > turn_ends:
                if order.put_off(timezone.now(), attempts=0):
                    order.wake_worker()
                return
        _erase_the_rest(order, traces)


def _erase_next_runs(order: PurgeOrder, traces: Traces) -> bool:
    """Returns whether there may be more. The project is locked only to erase, so its other work goes on between."""
    runs = order.document.project.runs.all()
    left = runs.filter(pk__gt=order.reached) if order.reached else runs
    if not (step := list(left.order_by("pk").values_list("pk", flat=True)[:RUNS_A_STEP])):
        return False
    reaches = {copy: reach_of(copy.pk, traces, runs.filter(pk__in=step)) for copy in copies_of(order.document)}
    with changing(order.document.project_id):
        for copy, reach in reaches.items():
            _erase(Erasure(copy, traces), reach, order.actor)
        order.reached, order.runs_done, order.attempts = step[-1], order.runs_done + len(step), 1
        order.save(update_fields=["reached", "runs_done", "attempts"])
    return len(step) == RUNS_A_STEP


def _erase_the_rest(order: PurgeOrder, traces: Traces) -> None:
    """The document itself, what people wrote, and the runs that came or changed while the others were erased."""
    document, runs = order.document, order.document.project.runs.all()
    prompted = Erasure(document, traces).prompted_runs()
    with changing(document.project_id):
        if copies_of(document).filter(status=DocumentStatus.READING).exists():
            order.put_off(timezone.now() + LOOK_AGAIN, attempts=0)
            return
        if not order.finish(words=""):
            return
        under_way = runs.filter(pk__in=_active_since(order.created_at, runs))
        for copy in copies_of(document):
            erasure = Erasure(copy, traces)
            on_it = under_way.filter(snapshot__in=copy.pins.values("snapshot")).values_list("pk", flat=True)
            job = Purge.objects.create(document=copy, runs_under_way=list(on_it))
            reach = reach_of(copy.pk, traces, under_way)
            erase_document(copy, actor=order.actor)
            _erase(erasure, reach, order.actor)
            erasure.erase_written()
            erasure.erase_examples(prompted)
            erase_checks_of(copy, traces.are_in, actor=order.actor)
            transaction.on_commit(partial(discard_file, copy), robust=True)
            job.wake_worker()


def _give_up(order: PurgeOrder) -> None:
    with changing(order.document.project_id):
        if order.finish(("gave_up", jobs.GAVE_UP), words=""):
            alert_admins(order.document.project, NOT_PURGED.format(name=order.document.name), "documents")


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
    """Among the newest runs, since the admin's request waits for this."""
    newest = document.project.runs.order_by("-created_at").values("pk")[:FORESEEN_RUNS]
    traces, runs = Traces.of(document, words), Run.objects.filter(pk__in=newest)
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
    return set(runs.filter(active | Q(created_at__gte=moment)).values_list("pk", flat=True))
