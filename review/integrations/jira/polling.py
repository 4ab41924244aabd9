"""Asking Jira which tickets have changed, for sites that cannot call HCP and for calls that were lost."""

from django.db.models import Q
from django.utils import timezone

from review.incidents.models import IncidentStatus
from review.integrations import deliveries
from review.integrations.deliveries import DeliveryError
from review.integrations.jira.client import LABELS_A_SEARCH, Jira, connected
from review.integrations.jira.models import Connection, Ticket
from review.integrations.jira.tickets import look_again, tickets_of


def poll_all() -> None:
    for connection in Connection.objects.filter(enabled=True).exclude(paused_until__gt=timezone.now()):
        row = Connection.objects.filter(pk=connection.pk)
        try:
            with connected(connection) as jira:
                _poll(jira, connection)
        except DeliveryError as error:
            row.update(poll_error=error.as_json(), paused_until=deliveries.rest_until(error, 0))
        else:
            row.update(poll_error=None, polled_at=timezone.now())


def _poll(jira: Jira, connection: Connection) -> None:
    """Search lags, so a difference only prompts a look at the issue itself."""
    jira.api.myself()
    unsettled = Q(is_done=False) | Q(incident__status=IncidentStatus.OPEN)
    tickets = list(tickets_of(connection).filter(unsettled, site=connection.url).order_by("pk"))
    for start in range(0, len(tickets), LABELS_A_SEARCH):
        batch = tickets[start : start + LABELS_A_SEARCH]
        statuses = {issue.id: issue.status for issue in jira.labelled([ticket.label for ticket in batch])}
        changed = [ticket.pk for ticket in batch if statuses.get(ticket.issue_id, ticket.status) != ticket.status]
        if changed:
            look_again(connection.pk, Ticket.objects.filter(pk__in=changed))
