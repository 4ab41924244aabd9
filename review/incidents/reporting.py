"""Reporting a wrong answer that was released, and amending what an incident says."""

from decimal import Decimal

from django.utils.translation import gettext as _

from accounts.models import Actor, User
from audit.hashing import sha256_of
from audit.log import record
from core.changes import changing
from core.errors import RefusedError
from grounding.generation.results import field_named, field_of
from grounding.models import Run, Withdrawal
from grounding.runs.outcomes import withdraw_everywhere
from grounding.verifier.verdict import Citation
from review.configuration import reason_codes
from review.decisions.findings import place_of
from review.incidents.lookup import ESCAPES
from review.incidents.models import UPHELD, Incident, Origin, Stage
from review.incidents.owners import tell_owner
from review.incidents.recording import record_incident


def report_escape(
    run: Run,
    reason_code: str,
    *,
    actor: Actor,
    stage: Stage | None = None,
    place: Citation | None = None,
    field: str = "",
    loss: Decimal | None = None,
    note: str = "",
) -> Incident:
    """Withdraw the answer, wherever it was released, and record the incident."""
    with changing(run.project_id):
        run.refresh_from_db()
        if run.release is None:
            raise RefusedError("not_released", _("This run's answer was never released, so it has not escaped."))
        if earlier := run.incidents.filter(UPHELD, origin__in=ESCAPES).first():
            raise RefusedError(
                "already_reported", _("This answer is already the subject of incident #%d.") % earlier.pk
            )
        _require_reason(run.project_id, reason_code)
        verdict = run.release.detail
        field = field_named(run, field)
        citations = {name: each.citations for each in verdict.fields for name in (field_of(each.name), each.name)}
        if field and citations and field not in citations:
            raise RefusedError("no_field", _("This run has released no field “%s”.") % field, 400)
        place = place or next(iter(citations.get(field, ())), None) or place_of(verdict)
        if run.is_out:
            withdraw_everywhere(run, actor=actor, reason=Withdrawal.ESCAPE, field=field)
        return record_incident(
            run, Origin.ESCAPE, reason_code, actor=actor, stage=stage, place=place, field=field, loss=loss, note=note
        )


def amend_incident(
    incident: Incident,
    reason_code: str,
    *,
    actor: User,
    stage: Stage,
    place: Citation | None,
    field: str,
    loss: Decimal | None,
    note: str,
) -> None:
    """With no `place`, the incident keeps the one it has. A loss may come to light after it has closed."""
    with changing(incident.project_id):
        incident.refresh_from_db()
        if reason_code != incident.reason_code:
            _require_reason(incident.project_id, reason_code)
        has_moved = stage != incident.stage
        incident.reason_code, incident.stage, incident.field = reason_code, stage, field
        incident.loss, incident.note = loss, note
        if place:
            incident.document_id, incident.article, incident.page = place.source, place.article or "", place.page
            incident.start, incident.end = place.start, place.end
        incident.save()
        facts = {"reason_code": reason_code, "stage": str(stage), "loss": None if loss is None else str(loss)}
        record(incident.project_id, "incident.amended", incident, actor=actor, note_sha256=sha256_of(note), **facts)
        if has_moved:
            tell_owner(incident)


def _require_reason(project_id: int, code: str) -> None:
    codes = [reason.code for reason in reason_codes(project_id) if reason.active]
    if code not in codes:
        raise RefusedError("reason_required", _("The reason code must be one of: %s.") % ", ".join(codes), 400)
