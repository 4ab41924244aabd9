"""A ticket's job: make its issue, and from then on keep the issue and the incident in step."""

import time
from datetime import datetime

from django.urls import reverse
from django.utils import timezone

from audit.log import record
from core import jobs
from core.bilingual import Bilingual
from core.changes import changing
from review.incidents.closing import close_incident, passing_regression
from review.incidents.models import IncidentStatus
from review.integrations import deliveries
from review.integrations.deliveries import DeliveryError
from review.integrations.jira import content
from review.integrations.jira.client import Jira, RefusalError, connected
from review.integrations.jira.creation import create_issue
from review.integrations.jira.models import FAILED, Connection, Ticket
from review.integrations.jira.tickets import tickets_of
from review.notifications import notify_admins

SWITCHED_OFF = Bilingual("Jira 连接已停用。", "The Jira connection is switched off.")
NO_WAY_BACK = Bilingual(
    "工单未通过回归验证即被结束，而 Jira 的工作流不允许重新打开。",
    "The ticket was marked done with no passing regression run, and Jira's workflow has no way to reopen it.",
)
TROUBLE = Bilingual("有工单未能同步到 Jira，请查看原因。", "A ticket could not be sent to Jira. The page says why.")


def align_ticket(ticket_id: str) -> None:
    with jobs.leased(Ticket, ticket_id) as ticket:
        if ticket is None:
            return
        connection = Connection.objects.get(pk=ticket.incident.project_id)
        started = time.monotonic()
        try:
            come_back_at = _align(connection, ticket)
        except DeliveryError as error:
            _fail(connection, ticket, error, deliveries.rest_until(error, time.monotonic() - started))
            return
        with changing(connection.pk):
            if come_back_at is None and Ticket.objects.filter(pk=ticket.pk, requests=ticket.requests).exists():
                ticket.finish()
            else:
                deliveries.wait_until(ticket, come_back_at or timezone.now())


def _align(connection: Connection, ticket: Ticket) -> datetime | None:
    if ticket.issue_id and ticket.site != connection.url:
        return None
    if not connection.enabled:
        raise RefusalError("switched_off", SWITCHED_OFF, final=True)
    if connection.paused_until and connection.paused_until > timezone.now():
        return connection.paused_until
    with connected(connection) as jira:
        if not ticket.issue_id and (come_back_at := create_issue(jira, connection, ticket)):
            return come_back_at
        _follow(jira, ticket)
    return None


def _follow(jira: Jira, ticket: Ticket) -> None:
    _read_status(jira, ticket)
    incident = ticket.incident
    with changing(incident.project_id):
        incident.refresh_from_db()
        passed = passing_regression(incident)
        if ticket.is_done and passed and incident.status == IncidentStatus.OPEN:
            close_incident(incident, actor=None)
    if ticket.is_done and incident.status == IncidentStatus.OPEN:
        _comment(jira, ticket, f"reopened-{ticket.reopenings}", content.REOPENED)
        if not jira.reopen(ticket.issue_id):
            raise RefusalError("no_way_back", NO_WAY_BACK, final=True)
        _read_status(jira, ticket)
    elif incident.status == IncidentStatus.DISMISSED and not ticket.is_done:
        _comment(jira, ticket, "dismissed", content.DISMISSED)
    elif passed and not ticket.is_done:
        _comment(jira, ticket, f"passed-{passed.pk}", content.PASSED)


def _read_status(jira: Jira, ticket: Ticket) -> None:
    issue = jira.issue(ticket.issue_id)
    with changing(ticket.incident.project_id):
        if issue.is_done != ticket.is_done:
            ticket.reopenings += ticket.is_done
            action = "ticket.done" if issue.is_done else "ticket.reopened"
            record(ticket.incident.project_id, action, ticket.incident, actor=None, key=issue.key)
        ticket.key, ticket.status, ticket.is_done = issue.key, issue.status, issue.is_done
        ticket.save(update_fields=["key", "status", "is_done", "reopenings"])


def _comment(jira: Jira, ticket: Ticket, occasion: str, template: str) -> None:
    mark = f"(HCP {occasion})"
    if ticket.last_comment != mark:
        jira.comment_once(ticket.issue_id, mark, template.format(link=content.link_to(ticket.incident)))
        ticket.last_comment = mark
        ticket.save(update_fields=["last_comment"])


def _fail(connection: Connection, ticket: Ticket, error: DeliveryError, rest_until: datetime | None) -> None:
    with changing(connection.pk):
        if rest_until:
            Connection.objects.filter(pk=connection.pk).update(paused_until=rest_until)
            if error.code == "rate_limited":
                deliveries.wait_until(ticket, rest_until)
                return
        # Admins hear of a trouble once, however many tickets it holds up.
        tickets = tickets_of(connection).filter(error__code=error.code)
        needs_new_token = error.code == "unauthorised" and not tickets.exists()
        is_first_failure = not tickets.filter(FAILED).exists()
        gave_up = not deliveries.retry_or_give_up(ticket, error)
        if connection.enabled and (needs_new_token or (gave_up and is_first_failure)):
            notify_admins(connection.pk, TROUBLE, reverse("jira", args=[connection.project.slug]))
