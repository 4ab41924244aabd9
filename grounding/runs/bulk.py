"""Verifying many answers on one request."""

from collections import Counter
from collections.abc import Sequence
from uuid import UUID

from django.db.models import Count
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from accounts.models import Actor, Project
from audit.log import record
from core.bilingual import Bilingual
from core.changes import changing
from core.errors import RefusedError
from grounding.models import BULK_UNDER_WAY, Bulk
from grounding.runs.bulk_queue import WAITING, wake_bulk_runs
from grounding.runs.drafts import Draft
from grounding.runs.lifecycle import Asked, submit_runs
from grounding.runs.outcomes import fail_run
from ingestion.snapshots.sealing import load_snapshot

# The project's other changes wait while these are logged.
MAX_ANSWERS = 500
MAX_WAITING = 20_000
CANCELLED = Bilingual("批量核验已取消。", "The bulk verification was cancelled.")


def load_bulk(project: Project, bulk_id: UUID | str) -> Bulk:
    return get_object_or_404(project.bulks, pk=bulk_id)


def start_bulk(project: Project, snapshot_id: str, answers: Sequence[tuple[Draft, Asked]], *, actor: Actor) -> Bulk:
    """Each answer becomes a run. If one is refused, none does."""
    with changing(project.pk):
        snapshot = load_snapshot(project, snapshot_id)
        if project.runs.filter(BULK_UNDER_WAY).count() + len(answers) > MAX_WAITING:
            raise RefusedError("too_many", _("A project has at most %d answers waiting in bulk.") % MAX_WAITING)
        bulk = project.bulks.create(snapshot=snapshot)
        record(project.pk, "bulk.started", bulk, actor=actor, snapshot=snapshot.pk, answers=len(answers))
        submit_runs(project, snapshot.pk, [(draft, asked | Asked(bulk=bulk)) for draft, asked in answers], actor=actor)
        wake_bulk_runs(project.pk)
    return bulk


def cancel_bulk(bulk: Bulk, *, actor: Actor) -> None:
    """Fail the runs that still wait their turn. The others go on."""
    with changing(bulk.project_id):
        if waiting := list(bulk.runs.filter(WAITING).order_by("-created_at")):
            record(bulk.project_id, "bulk.cancelled", bulk, actor=actor, answers=len(waiting))
        for run in waiting:
            fail_run(run, "cancelled", CANCELLED)


def statuses_of(bulk: Bulk) -> Counter[str]:
    return Counter(dict(bulk.runs.order_by().values_list("status").annotate(Count("pk"))))
