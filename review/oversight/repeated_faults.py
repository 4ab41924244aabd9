"""Noticing that faults repeat: L3 opens for a document, and L4 for a month."""

from datetime import date, datetime, time, timedelta

from django.db.models import QuerySet
from django.utils import timezone

from review.configuration import settings_of
from review.incidents.models import UPHELD, Incident, Origin
from review.models import Level, Outcome, Task, TaskKind
from review.tasks.opening import open_task


def watch(incident: Incident) -> None:
    """Call in the transaction that records the incident."""
    decision = incident.decision
    if decision and incident.origin == Origin.REJECTION and decision.level >= Level.L2 and decision.task.document_id:
        _watch_document(decision.task, incident)
    _watch_month(incident)


def incidents_behind(task: Task) -> QuerySet[Incident]:
    if task.month is None:
        return Incident.objects.filter(pk__in=task.grounds)
    return _incidents_in(task.project_id, task.month)


def _incidents_in(project_id: int, month: date) -> QuerySet[Incident]:
    following = (month + timedelta(days=31)).replace(day=1)
    start, end = (datetime.combine(day, time(), timezone.get_default_timezone()) for day in (month, following))
    return Incident.objects.filter(UPHELD, project=project_id, created_at__gte=start, created_at__lt=end)


def _watch_document(rejected: Task, incident: Incident) -> None:
    on_document = Task.objects.filter(project=rejected.project_id, document=rejected.document_id)
    if inquiry := on_document.filter(kind=TaskKind.DOCUMENT, closed_at=None).first():
        inquiry.grounds.append(incident.pk)
        inquiry.save(update_fields=["grounds"])
        return
    needed = settings_of(rejected.project_id).l3_rejections
    # An earlier L3 task is among these, and so breaks the row as any other outcome does.
    decided = on_document.filter(signing_level__gte=Level.L2, decision__isnull=False)
    latest = decided.exclude(kind=TaskKind.SPOT_CHECK).order_by("-closed_at")[:needed]
    row = [
        ground for outcome, ground in latest.values_list("outcome", "decision__incident") if outcome == Outcome.REJECTED
    ]
    if len(row) == needed:
        name = str(rejected.document)
        inquiry = Task(project=rejected.project, kind=TaskKind.DOCUMENT, level=Level.L3, title=name, search_text=name)
        inquiry.document, inquiry.grounds = rejected.document, sorted(row)
        open_task(inquiry)


def _watch_month(incident: Incident) -> None:
    month = timezone.localdate(incident.created_at, timezone.get_default_timezone()).replace(day=1)
    last = Task.objects.filter(project=incident.project_id, month=month).order_by("-pk").first()
    if last and last.is_open:
        return
    incidents = _incidents_in(incident.project_id, month)
    if last:
        incidents = incidents.filter(created_at__gt=last.closed_at)
    allowed = settings_of(incident.project_id).l4_incidents
    if incidents[: allowed + 1].count() > allowed:
        name = f"{month:%Y-%m}"
        inquiry = Task(project=incident.project, kind=TaskKind.MONTH, level=Level.L4, title=name, search_text=name)
        inquiry.month, inquiry.signatures_required = month, 2
        open_task(inquiry)
