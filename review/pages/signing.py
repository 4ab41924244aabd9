"""What the member's signature on the text would do, as the page tells them before they give it."""

from typing import Any

from django.utils.translation import gettext as _

from accounts.models import Membership
from core.localization import localized
from grounding.runs.verdicts import objection_to
from review.configuration import reason_codes, suggested_reason
from review.decisions.corrections import run_of, start_recheck
from review.decisions.proposals import Proposal
from review.decisions.signing import standing_signatures
from review.models import Outcome
from review.tasks.levels import free_seats, role_for, seats


def await_check(proposal: Proposal, wait: float, *, retry: bool) -> dict[str, Any]:
    """Start checking the text if need be. Says why there is no result yet, if there is none."""
    if proposal.draft.is_empty or proposal.check is not None:
        return {}
    recheck = start_recheck(run_of(proposal.task), proposal.draft, retry=retry)
    recheck.wait(wait)
    del proposal.check
    if proposal.check is not None:
        return {}
    return {"pending": not recheck.error, "error": localized(recheck.error), "can_retry": True}


def signing_context(proposal: Proposal, membership: Membership) -> dict[str, Any]:
    task = proposal.task
    context: dict[str, Any] = {"digest": proposal.work.digest, "outcome": proposal.outcome}
    if proposal.outcome == Outcome.NO_EVIDENCE:
        return context | {"step": "no_evidence"}
    if proposal.draft.is_empty:
        return context | {"error": _("An empty answer cannot be released. Write one, or reject.")}
    if proposal.check is None:
        return context
    if objection := objection_to(run_of(task), proposal.signed):
        return context | {"error": localized(objection)}
    step = _step(proposal, membership)
    signs = step in ("first", "release")
    return context | {
        "step": step,
        "passed": proposal.check.verdict.passed,
        "needs_reason": signs and proposal.needs_reason,
        "needs_code": signs and proposal.outcome != Outcome.CONFIRMED,
        "reason_code": "" if proposal.is_as_proposed else _reason_for_changes(proposal),
        "voids": bool(task.signed) and not proposal.is_as_proposed,
    }


def _reason_for_changes(proposal: Proposal) -> str:
    """What was put right says why the answer was wrong. A doubt that was accepted does not."""
    rules = [finding.rule for each in proposal.assessments if each.part.is_changed for finding in each.held_for]
    return suggested_reason(reason_codes(proposal.task.project_id), rules) if rules else ""


def _step(proposal: Proposal, membership: Membership) -> str:
    task, demands = proposal.task, proposal.demands
    if role_for(membership, seats(demands.level, demands.signatures)) is None:
        return "forward"
    signatures = standing_signatures(task) if task.signed and proposal.is_as_proposed else []
    free = free_seats(demands.level, demands.signatures, [signature.role for signature in signatures])
    if signatures and (membership.user_id in task.barred or role_for(membership, free) is None):
        return "wait"
    return "release" if len(free) == 1 else "first"
