"""Searching the audit log. Events hold no text, so words are looked for in the rows that events are about."""

from collections.abc import Iterable
from datetime import date, datetime, time, timedelta
from typing import Any

from django.conf import settings
from django.db.models import CharField, DateTimeField, Func, Q, QuerySet, Value
from django.db.models.functions import Cast, Concat
from django.utils import timezone, translation

from accounts.models import Project, User
from audit.log import SYSTEM
from audit.models import AuditEvent
from compliance.event_titles import EVENT_TITLES
from grounding.models import Run, StoredVerdict
from ingestion.models import Document
from review.incidents.models import Incident
from review.models import Decision, Signature, Task

MOST_DOCUMENTS = 1000
MOST_WORDS = 6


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
        events = _with_words(project, events, text)
    if person:
        events = events.filter(_by(project, person))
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


def _people(project: Project, words: str) -> list[QuerySet[Any]]:
    named = Q(username__icontains=words) | Q(display_name__icontains=words)
    return [User.objects.filter(named), project.keys.filter(name__icontains=words)]


def _by(project: Project, words: str) -> Q:
    by_name = Q(*(Q(actor__in=_references(rows)) for rows in _people(project, words)), _connector=Q.OR)
    return by_name | Q(actor=SYSTEM) if words.upper() == "HCP" else by_name


def _titled(words: str) -> set[str]:
    """The actions whose title has these words, in either language."""
    actions = set()
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            actions |= {action for action, title in EVENT_TITLES.items() if words.casefold() in str(title).casefold()}
    return actions


def _with_words(project: Project, events: QuerySet[AuditEvent], text: str) -> QuerySet[AuditEvent]:
    """As a phrase or, if nothing has that, each word anywhere in the event."""
    zone = Value(timezone.get_current_timezone_name())
    local_time = Func(zone, "created_at", function="timezone", output_field=DateTimeField())
    events = events.alias(
        time=Func(local_time, Value("YYYY-MM-DD HH24:MI:SS"), function="to_char", output_field=CharField())
    )
    phrase, words = events.filter(_mentioning(project, text)), text.split()
    if 1 < len(words) <= MOST_WORDS and not phrase.exists():
        return events.filter(*(_mentioning(project, word) for word in words))
    return phrase


def _mentioning(project: Project, text: str) -> Q:
    written = Q(draft__answer__icontains=text) | Q(draft__fields__icontains=text)
    runs = project.runs.filter(
        Q(question__icontains=text) | Q(id__iexact=text) | written | Q(pk__in=_runs_with(project, written))
    )
    notes = Signature.objects.filter(Q(note__icontains=text) | Q(overruling__icontains=text), task__project=project)
    incidents = project.incidents.filter(Q(note__icontains=text) | Q(field__icontains=text))
    named = [_named(project, text), project.sources.filter(name__icontains=text), *_people(project, text)]
    return _shown_in_row(text) | _by(project, text) | _about_runs(runs) | _about([notes, incidents, *named])


def _shown_in_row(text: str) -> Q:
    # The page writes the subject `run:1f0c…` as “run 1f0c…”.
    own = Q(action__icontains=text) | Q(action__in=_titled(text)) | Q(subject__icontains=text.replace(" ", ":"))
    own |= Q(data__icontains=text) | Q(sha256__iexact=text) | Q(time__startswith=text)
    return own | Q(sequence=text) if text.isascii() and text.isdecimal() else own
