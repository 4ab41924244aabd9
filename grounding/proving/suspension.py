"""Takes the right to release from a model whose answers keep turning out wrong."""

from datetime import timedelta

from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import Actor, User
from audit.log import record
from core.changes import changing
from core.errors import RefusedError
from grounding.models import Run, Withdrawal
from grounding.proving.models import Suspension
from grounding.verifier.thresholds import SUSPENDING_DAYS, SUSPENDING_ESCAPES, SUSPENDING_SHARE

ESCAPED = Q(withdrawal__in=[Withdrawal.ESCAPE, Withdrawal.SPOT_CHECK])
SPOT_CHECKED = Q(tasks__kind="spot_check", tasks__closed_at__isnull=False)


def is_suspended(project_id: int, identity: str) -> bool:
    return _suspensions(project_id, identity).filter(lifted_at=None).exists()


def weigh_escape(run: Run, *, actor: Actor) -> None:
    """Suspends the model that proved a withdrawn run, if this makes a bad run of escapes. Call inside `changing`."""
    identity = run.consultations.exclude(proved_by="").values_list("proved_by", flat=True).first()
    if not identity or is_suspended(run.project_id, identity):
        return
    lifted = _suspensions(run.project_id, identity).values_list("lifted_at", flat=True)
    since = max([timezone.now() - timedelta(days=SUSPENDING_DAYS), *filter(None, lifted)])
    proven = Run.objects.filter(project=run.project_id, consultations__proved_by=identity, release__isnull=False)
    # A withdrawal settles its run anew. What a reviewer signed is not the model's escape.
    escaped = proven.filter(ESCAPED, settled_at__gt=since).exclude(released_by="reviewer")
    # One wrong answer may have gone out many times.
    escapes = escaped.values("question", "release__draft").distinct().count()
    confirmed = proven.filter(SPOT_CHECKED, tasks__closed_at__gt=since).exclude(ESCAPED).count()
    if escapes >= SUSPENDING_ESCAPES and escapes >= SUSPENDING_SHARE * (escapes + confirmed):
        suspension = Suspension.objects.create(project_id=run.project_id, identity=identity, escapes=escapes)
        record(run.project_id, "prover.suspended", suspension, actor=actor, prover=identity, escapes=escapes)


def lift_suspension(suspension: Suspension, *, actor: User) -> None:
    with changing(suspension.project_id):
        still = Suspension.objects.filter(pk=suspension.pk, lifted_at=None)
        if not still.update(lifted_at=timezone.now(), lifted_by=actor):
            raise RefusedError("not_suspended", _("This suspension has already been lifted."))
        record(suspension.project_id, "prover.reinstated", suspension, actor=actor, prover=suspension.identity)


def _suspensions(project_id: int, identity: str) -> QuerySet[Suspension]:
    return Suspension.objects.filter(project=project_id, identity=identity)
