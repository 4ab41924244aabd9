"""Searching the audit log. Events hold no text, so words are looked for in the rows that events are about."""

from collections.abc import Iterable
from datetime import date, datetime, time, timedelta
from typing import Any

from django.db.models import CharField, Q, QuerySet, Value
from django.db.models.functions import Cast, Concat
from django.utils import timezone

from accounts.models import Project, User
from audit.models import AuditEvent
from grounding.models import Run, StoredVerdict
from ingestion.models import Document
from review.incidents.models import Incident
from review.models import Decision, Signature, Task

MOST_DOCUMENTS = 1000


def search_log(
    project: Project,
    *,
    text: str = "",
    person: str = "",
    rule: str = "",
    document: str = "",
    since: date | None = None,
    until: date | None = None,
) -> QuerySet[AuditEvent]:
    """Newest first. Days are those of the current time zone, and both ends count."""
    events = project.events.order_by("-sequence")
    if text:
        events = events.filter(_mentioning(project, text))
    if person:
        named = Q(username__icontains=person) | Q(display_name__icontains=person)
        keys = project.keys.filter(name__icontains=person)
        events = events.filter(Q(actor__in=_references(User.objects.filter(named))) | Q(actor__in=_references(keys)))
    if rule:
        events = events.filter(_about_runs(_runs_with(project, Q(rules__contains=[rule]))))
    if document:
        events = events.filter(_about_documents(project, document))
    if since:
        events = events.filter(created_at__gte=_start_of(since))
    if until:
        events = events.filter(created_at__lt=_start_of(until) + timedelta(days=1))
    return events


def _start_of(day: date) -> datetime:
    return datetime.combine(min(day, date(9000, 1, 1)), time.min, timezone.get_current_timezone())


def _references(rows: QuerySet[Any]) -> QuerySet[Any]:
    kind = Value(f"{rows.model._meta.model_name}:")
    return rows.annotate(reference=Concat(kind, Cast("pk", CharField()))).values("reference")


def _about(tables: Iterable[QuerySet[Any]]) -> Q:
    return Q(*(Q(subject__in=_references(rows)) for rows in tables), _connector=Q.OR)


def _runs_with(project: Project, verdict: Q) -> QuerySet[Run]:
    return project.runs.filter(pk__in=StoredVerdict.objects.filter(verdict, run__project=project).values("run"))


def _about_runs(runs: QuerySet[Run]) -> Q:
    tasks = Task.objects.filter(Q(run__in=runs) | Q(referrals__run__in=runs))
    signed = (model.objects.filter(task__in=tasks) for model in (Signature, Decision))
    return _about([runs, tasks, *signed, Incident.objects.filter(run__in=runs)])


def _named(project: Project, words: str) -> QuerySet[Document]:
    by_name = Q(name__icontains=words) | Q(reading__title__icontains=words)
    return project.documents.filter(by_name | Q(id__iexact=words) | Q(sha256__iexact=words))


def _about_documents(project: Project, words: str) -> Q:
    documents = _named(project, words)
    ids = list(documents.values_list("pk", flat=True)[:MOST_DOCUMENTS])
    snapshots = project.snapshots.filter(documents__in=ids)
    return _about([documents, snapshots]) | _about_runs(_runs_with(project, Q(cited_documents__overlap=ids)))


def _mentioning(project: Project, text: str) -> Q:
    written = Q(draft__answer__icontains=text) | Q(draft__fields__icontains=text)
    runs = project.runs.filter(
        Q(question__icontains=text) | Q(id__iexact=text) | written | Q(pk__in=_runs_with(project, written))
    )
    notes = Signature.objects.filter(Q(note__icontains=text) | Q(overruling__icontains=text), task__project=project)
    own = Q(action__icontains=text) | Q(subject__icontains=text) | Q(data__icontains=text) | Q(sha256__iexact=text)
    return (
        own | _about_runs(runs) | _about([notes, _named(project, text), project.sources.filter(name__icontains=text)])
    )
