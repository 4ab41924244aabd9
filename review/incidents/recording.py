"""Recording that an answer was wrong."""

from decimal import Decimal

from accounts.models import Actor, User
from audit.log import record
from core.changes import changing
from grounding.models import Releaser, Run
from grounding.runs.drafts import Draft
from grounding.verifier.verdict import Citation
from review.decisions.findings import place_of
from review.incidents.models import Incident, Origin, Stage
from review.models import Decision
from review.oversight.repeated_faults import watch
from review.signals import incident_recorded


def record_incident(
    run: Run,
    origin: Origin,
    reason_code: str,
    *,
    actor: Actor,
    decision: Decision | None = None,
    stage: Stage | None = None,
    place: Citation | None = None,
    field: str = "",
    loss: Decimal | None = None,
    note: str = "",
) -> Incident:
    """The stage and the place in the document are worked out from the run unless they are given."""
    verdict = run.verdict
    assert verdict is not None
    place = place or place_of(verdict.detail)
    with changing(run.project_id):
        incident = Incident(
            project_id=run.project_id,
            run=run,
            decision=decision,
            origin=origin,
            reason_code=reason_code,
            rules=verdict.rules,
            field=field,
            note=note,
            loss=loss,
            stage=stage or _likely_stage(run, origin),
            reporter=actor if isinstance(actor, User) else None,
        )
        if place:
            incident.document_id, incident.article = place.source, place.article or ""
            incident.page, incident.start, incident.end = place.page, place.start, place.end
        incident.save()
        facts = {"run": str(run.pk), "origin": str(origin), "reason_code": reason_code}
        record(run.project_id, "incident.recorded", incident, actor=actor, **facts)
        watch(incident)
        incident_recorded.send(Incident, incident=incident, actor=actor)
    return incident


def _likely_stage(run: Run, origin: Origin) -> Stage:
    if origin in (Origin.SPOT_CHECK, Origin.ESCAPE):
        return Stage.REVIEW if run.released_by == Releaser.REVIEWER else Stage.RULE
    return Stage.RETRIEVAL if Draft.from_json(run.draft).is_empty else Stage.GENERATION
