from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import Actor
from audit.log import record
from core.changes import changing
from core.errors import RefusedError
from review.incidents.models import Incident, IncidentStatus, Regression, Result


def passing_regression(incident: Incident) -> Regression | None:
    """Only the latest result counts: a pass that a failure has followed proves nothing."""
    latest = incident.regressions.exclude(result=Result.PENDING).last()
    return latest if latest and latest.result == Result.PASSED else None


def require_open(incident: Incident) -> None:
    if incident.status != IncidentStatus.OPEN:
        raise RefusedError("incident_closed", _("Incident #%d is closed.") % incident.pk)


def close_incident(incident: Incident, *, actor: Actor) -> None:
    with changing(incident.project_id):
        incident.refresh_from_db()
        require_open(incident)
        if (passed := passing_regression(incident)) is None:
            raise RefusedError("no_regression", _("An incident closes only after a passing regression run."))
        incident.status, incident.closed_at = IncidentStatus.CLOSED, timezone.now()
        incident.save(update_fields=["status", "closed_at"])
        record(incident.project_id, "incident.closed", incident, actor=actor, regression=passed.pk)


def reopen_if_unproven(incident: Incident) -> None:
    """The answer that an incident was closed on may itself turn out wrong. Call inside `changing`."""
    if incident.status == IncidentStatus.CLOSED and passing_regression(incident) is None:
        incident.status, incident.closed_at = IncidentStatus.OPEN, None
        incident.save(update_fields=["status", "closed_at"])
        record(incident.project_id, "incident.reopened", incident, actor=None)
