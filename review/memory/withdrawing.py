"""Taking back the signature on a claim, so that the claim is asked again."""

from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import Membership, User
from audit.log import record
from core.changes import changing
from core.errors import RefusedError
from grounding.models import Run, RunStatus, Withdrawal
from grounding.runs.outcomes import withdraw_run
from review.models import SignedClaim
from review.tasks.levels import LAWYERS


def may_withdraw(signed: SignedClaim, membership: Membership) -> bool:
    signatures = signed.decision.task.signatures.all()
    return membership.has(*LAWYERS) or any(each.signer_id == membership.user_id for each in signatures)


def withdraw_signature(signed: SignedClaim, *, actor: User) -> int:
    """Withdraws the answers that were released on it too, and says how many."""
    with changing(signed.project_id):
        if not may_withdraw(signed, signed.project.memberships.get(user=actor)):
            raise RefusedError("not_signer", _("Only a lawyer, or its signer, can withdraw a signature."), 403)
        _forget(SignedClaim.objects.get(pk=signed.pk), actor)
        resting = list(signed.runs.filter(status=RunStatus.RELEASED))
        for run in resting:
            withdraw_run(run, actor=actor, reason=Withdrawal.SIGNATURE)
    return len(resting)


def forget_claims_of(run: Run) -> None:
    """Nobody has said which claim made a withdrawn answer wrong, so none of its signatures is relied on again."""
    for signed in run.signed_claims.filter(withdrawn_at=None):
        _forget(signed, None)


def _forget(signed: SignedClaim, actor: User | None) -> None:
    if signed.withdrawn_at is None:
        signed.withdrawn_at, signed.withdrawn_by = timezone.now(), actor
        signed.save()
        record(signed.project_id, "signed_claim.withdrawn", signed, actor=actor, task=signed.decision.task_id)
