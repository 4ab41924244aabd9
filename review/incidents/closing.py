from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import Actor
from audit.hashing import sha256_of
from audit.log import record
from core.changes import changing
from core.errors import RefusedError
from grounding.policies import current_policy
from review.incidents.models import Incident, IncidentStatus, Regression, Result
from review.incidents.signals import incident_advanced, incident_dismissed


def latest_pass(incident: Incident) -> Regression | None:
    """Only the latest result counts: a pass that a failure has followed proves nothing."""
    latest = incident.regressions.exclude(result=Result.PENDING).last()
    return latest if latest and latest.result == Result.PASSED else None


def passing_regression(incident: Incident) -> Regression | None:
    """Nor does a pass under another policy than today's, which may have undone the fix."""
    passed = latest_pass(incident)
    return passed if passed and passed.policy.settings == current_policy(incident.project).settings else None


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


def dismiss_incident(incident: Incident, reason: str, *, actor: Actor) -> None:
    """For one that was recorded by mistake. A withdrawn answer stays withdrawn."""
    if not reason.strip():
        raise RefusedError("reason_required", _("Say why this incident is a mistake."), 400)
    with changing(incident.project_id):
        incident.refresh_from_db()
        require_open(incident)
        incident.status, incident.closed_at, incident.dismissal = IncidentStatus.DISMISSED, timezone.now(), reason
        incident.save(update_fields=["status", "closed_at", "dismissal"])
        record(incident.project_id, "incident.dismissed", incident, actor=actor, reason_sha256=sha256_of(reason))
        incident_dismissed.send(Incident, incident=incident)


def undo_dismissal(incident: Incident, *, actor: Actor) -> None:
    with changing(incident.project_id):
        incident.refresh_from_db()
        if incident.status == IncidentStatus.DISMISSED:
            _reopen(incident, actor)


def reopen_if_unproven(incident: Incident) -> None:
    """The answer that an incident was closed on may itself turn out wrong. Call inside `changing`."""
    if incident.status == IncidentStatus.CLOSED and latest_pass(incident) is None:
        _reopen(incident, None)


def _reopen(incident: Incident, actor: Actor) -> None:
    incident.status, incident.closed_at, incident.dismissal = IncidentStatus.OPEN, None, ""
    incident.save(update_fields=["status", "closed_at", "dismissal"])
    record(incident.project_id, "incident.reopened", incident, actor=actor)
    incident_advanced.send(Incident, incident=incident)
