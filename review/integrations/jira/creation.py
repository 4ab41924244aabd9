"""Making a ticket's issue exactly once, in a Jira that has no idempotency key and whose search lags."""

from datetime import datetime, timedelta
from urllib.parse import urlsplit

import requests
from django.utils import timezone

from audit.log import record
from core.changes import changing
from review.integrations.deliveries import never_connected
from review.integrations.jira.client import Issue, Jira, RefusalError
from review.integrations.jira.content import ticket_fields
from review.integrations.jira.models import Connection, Ticket
from review.integrations.jira.tickets import tickets_of

# How long an issue may stay out of search: normally, and while a later issue of ours shows that search is behind.
USUAL_LAG = timedelta(minutes=15)
LONGEST_LAG = timedelta(hours=12)
BETWEEN_SEARCHES = timedelta(minutes=2)
CLOUD_GATEWAY = "api.atlassian.com"


def create_issue(jira: Jira, connection: Connection, ticket: Ticket) -> datetime | None:
    """Returns when to come back, if it is too early to tell whether an earlier attempt took effect."""
    site = _browsable_site(jira, connection)
    issue = None
    if ticket.sent_at:
        issue, is_conclusive = _search(jira, connection, ticket, ticket.sent_at)
        if not is_conclusive:
            return timezone.now() + BETWEEN_SEARCHES
    issue = issue or _send(jira, connection, ticket)
    if issue is None:
        return timezone.now() + BETWEEN_SEARCHES
    with changing(connection.pk):
        ticket.site, ticket.issue_id, ticket.key = connection.url, issue.id, issue.key
        ticket.link = f"{site}/browse/{issue.key}"
        ticket.save(update_fields=["site", "issue_id", "key", "link"])
        record(connection.pk, "ticket.created", ticket.incident, actor=None, key=issue.key)
    return None


def _search(jira: Jira, connection: Connection, ticket: Ticket, sent_at: datetime) -> tuple[Issue | None, bool]:
    """The issue, if search has it, and whether that result can be trusted."""
    later = tickets_of(connection).filter(site=connection.url, sent_at__gt=sent_at).order_by("sent_at")
    witnesses = [each.label for each in later[:5]]
    waited = timezone.now() - sent_at
    found = jira.labelled([ticket.label, *witnesses])
    if issue := next((issue for issue in found if ticket.label in issue.labels), None):
        return issue, True
    # Search also finds nothing for a caller whose token has expired.
    jira.api.myself()
    is_behind = bool(witnesses) and not found
    return None, waited > (LONGEST_LAG if is_behind else USUAL_LAG)


def _send(jira: Jira, connection: Connection, ticket: Ticket) -> Issue | None:
    """None if another worker has sent it meanwhile."""
    fields = ticket_fields(connection, ticket, jira.api.fields() if connection.mapping else [])
    row, now = Ticket.objects.filter(pk=ticket.pk), timezone.now()
    # Committed before the request, so that a crash at any later point is treated as an uncertain reply.
    if not row.filter(sent_at=ticket.sent_at).update(sent_at=now):
        return None
    try:
        return jira.create(fields)
    except (RefusalError, requests.ConnectionError) as error:
        if isinstance(error, RefusalError) or never_connected(error):
            row.update(sent_at=ticket.sent_at)
        raise


def _browsable_site(jira: Jira, connection: Connection) -> str:
    """Scoped tokens go through a gateway, which serves no pages."""
    if urlsplit(connection.url).hostname != CLOUD_GATEWAY:
        return connection.url
    return str(jira.api.server_info()["baseUrl"]).rstrip("/")
