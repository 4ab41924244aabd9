"""Who answers for each stage."""

from collections.abc import Mapping

from django.db.models import F

from accounts.models import Project, User
from audit.log import record
from core.bilingual import Bilingual
from core.changes import changing
from review.incidents.lookup import incident_path
from review.incidents.models import Incident, StageOwner
from review.notifications import notify

YOURS = Bilingual("事件 #{id}（{code}）出在您负责的环节。", "Incident #{id} ({code}) arose in a stage that you own.")


def owners_of(project_id: int) -> dict[str, User]:
    """By stage. Someone who has left the project owns nothing."""
    owners = StageOwner.objects.filter(project=project_id, user__memberships__project=F("project"))
    return {owner.stage: owner.user for owner in owners.filter(user__is_active=True).select_related("user")}


def set_owners(project: Project, owners: Mapping[str, User | None], *, actor: User) -> None:
    chosen = {stage: user.pk for stage, user in owners.items() if user}
    with changing(project.pk):
        StageOwner.objects.filter(project=project).delete()
        StageOwner.objects.bulk_create(StageOwner(project=project, stage=s, user_id=pk) for s, pk in chosen.items())
        record(project.pk, "stage_owners.saved", project, actor=actor, owners=chosen)


def tell_owner(incident: Incident) -> None:
    if owner := owners_of(incident.project_id).get(incident.stage):
        message = YOURS.format(id=incident.pk, code=incident.reason_code)
        notify(incident.project_id, [owner], message, incident_path(incident))
