"""Writing ticket rows, and asking for them to be looked at. Nothing here talks to Jira."""

from django.db.models import F, QuerySet

from accounts.models import User
from audit.log import record
from core.changes import changing
from review.incidents.models import Incident, IncidentStatus
from review.integrations.deliveries import afresh
from review.integrations.jira.models import Connection, Ticket


def open_ticket(incident: Incident) -> None:
    """Called in the transaction that records the incident."""
    connection = Connection.objects.filter(pk=incident.project_id, enabled=True).first()
    if connection and incident.origin in connection.origins:
        Ticket.objects.create(incident=incident).wake_worker()


def tickets_of(connection: Connection) -> QuerySet[Ticket]:
    return Ticket.objects.filter(incident__project=connection.pk)


def backlog(connection: Connection) -> QuerySet[Incident]:
    """Open incidents from while there was no Jira."""
    incidents = Incident.objects.filter(project=connection.pk, status=IncidentStatus.OPEN)
    return incidents.filter(origin__in=connection.origins, ticket__isnull=True)


def send_backlog(connection: Connection, *, actor: User) -> int:
    with changing(connection.pk):
        waiting = backlog(connection).order_by("pk").values_list("pk", flat=True)
        tickets = Ticket.objects.bulk_create([Ticket(incident_id=pk) for pk in waiting], batch_size=1000)
        record(connection.pk, "jira.backlog_sent", connection, actor=actor, tickets=len(tickets))
    return len(tickets)


def retry(connection: Connection, tickets: QuerySet[Ticket], *, actor: User) -> int:
    """Try these again, starting with the next sweep. One whose creation is uncertain is still looked for first."""
    with changing(connection.pk):
        count = tickets.update(**afresh())
        record(connection.pk, "jira.retried", connection, actor=actor, tickets=count)
    return count


def follow_incident(incident: Incident) -> None:
    look_again(incident.project_id, Ticket.objects.filter(incident=incident))


def look_again(project_id: int, tickets: QuerySet[Ticket]) -> None:
    with changing(project_id):
        tickets.update(requests=F("requests") + 1)
        # One that is still unfinished keeps its back-off, and one that Jira refused to create waits for a person.
        for ticket in tickets.filter(wake_at=None).exclude(issue_id=""):
            Ticket.objects.filter(pk=ticket.pk).update(**afresh())
            ticket.wake_worker()
