"""What became of a run, when, by whom and why, as the audit log has it."""

from typing import Any

from django import template
from django.db.models import Q

from audit.log import reference
from compliance.event_titles import EVENT_TITLES
from compliance.names import names_of
from grounding.models import Run, RunStatus
from review.configuration import reason_codes
from review.incidents.lookup import ESCAPES, about_run

TOLD = ("run.partly_released", "run.released", "run.rejected", "run.withdrawn", "run.outdated", "run.restored")

register = template.Library()


@register.simple_tag
def events_of(run: Run) -> list[dict[str, Any]]:
    events = list(run.project.events.filter(subject=reference(run), action__in=TOLD).order_by("sequence"))
    names = names_of(run.project, {event.actor for event in events})
    return [
        {"title": EVENT_TITLES[event.action], "actor": names.get(event.actor, "HCP"), "at": event.created_at}
        for event in events
    ]


@register.simple_tag
def ending_of(run: Run) -> dict[str, Any] | None:
    """For a rejected or withdrawn run: its last event, and the incident that gives the reason."""
    if run.status not in (RunStatus.REJECTED, RunStatus.WITHDRAWN):
        return None
    escaped = Q(origin__in=ESCAPES)
    incidents = run.project.incidents.filter(about_run(run.pk), escaped if run.withdrawal else ~escaped)
    incident = incidents.order_by("pk").last()
    reason = incident and next((r for r in reason_codes(run.project_id) if r.code == incident.reason_code), None)
    return {"event": next(reversed(events_of(run)), None), "incident": incident, "reason": reason}
