"""Deciding on a held run: releasing it as it is or corrected, rejecting it, or confirming that there is no evidence."""

from django.utils.translation import gettext as _

from accounts.models import Membership, User
from audit.log import record
from core.errors import RefusedError
from core.localization import localized
from grounding.runs.drafts import Draft
from grounding.runs.verdicts import objection_to, store_verdict
from review.decisions.corrections import changed_fields, held_verdict, run_of
from review.decisions.findings import by_weight, place_of
from review.decisions.proposals import Proposal
from review.decisions.rewriting import with_draft
from review.decisions.signing import cosign, require_next_signer, require_reason, sign_alone, void_signatures
from review.decisions.working_copies import current_work, propose_work, starting_work, working_copy
from review.incidents.models import Origin
from review.incidents.recording import record_incident
from review.memory.remembering import remember
from review.models import Decision, Outcome, Task, TaskKind
from review.tasks.dispatch import tell_reviewer
from review.tasks.handover import ESCALATED, await_signature, leave_note, raise_level
from review.tasks.leases import deciding
from review.tasks.levels import role_for, seats
from review.tasks.referrals import settle, waiting_runs


def approve(
    task: Task, revision: int, draft: Draft, *, actor: User, reason_code: str = "", overruling: str = "", note: str = ""
) -> Decision | None:
    """Sign this text, which must have been checked, with the citations of the task's working copy.

    That accepts every claim still in doubt. There is no decision yet if the text needs another reviewer.
    """
    with deciding(task, revision, actor) as (task, membership):
        _require_held(task)
        copy = working_copy(task)
        proposal = Proposal(task, with_draft(current_work(task, copy), draft), starting_work(task, copy))
        if proposal.outcome == Outcome.NO_EVIDENCE:
            return _carry_out(sign_alone(task, membership, outcome=Outcome.NO_EVIDENCE, note=note), actor)
        _require_releasable(proposal)
        if proposal.is_as_proposed:
            require_next_signer(task, membership)
        demands = proposal.demands
        raise_level(task, demands.level)
        task.signatures_required, task.risk = demands.signatures, demands.risk
        if role_for(membership, seats(demands.level, demands.signatures)) is None:
            _put_forward(proposal, actor, note)
            return None
        decision = _sign(proposal, membership, reason_code, overruling, note)
        if decision:
            remember(proposal, decision, actor)
        return decision and _carry_out(decision, actor)


def _sign(proposal: Proposal, membership: Membership, reason_code: str, overruling: str, note: str) -> Decision | None:
    task, same_text, is_unchanged = proposal.task, proposal.is_as_proposed, proposal.outcome == Outcome.CONFIRMED
    if proposal.needs_reason and not overruling:
        raise RefusedError("reason_to_overrule", _("Say why you release what the source does not bear out."), 400)
    if not is_unchanged:
        require_reason(task, reason_code)
    _propose(proposal, membership.user)
    return cosign(
        task,
        membership,
        same_text=same_text,
        outcome=proposal.outcome,
        verdict=task.proposal,
        reason_code="" if is_unchanged else reason_code,
        overruling=overruling,
        note=note,
    )


def reject(task: Task, revision: int, reason_code: str, *, actor: User, note: str = "") -> Decision:
    with deciding(task, revision, actor) as (task, membership):
        _require_held(task)
        require_reason(task, reason_code)
        decision = sign_alone(task, membership, outcome=Outcome.REJECTED, reason_code=reason_code, note=note)
        return _carry_out(decision, actor)


def _require_held(task: Task) -> None:
    if task.kind not in (TaskKind.HELD, TaskKind.NO_EVIDENCE):
        raise RefusedError("wrong_kind", _("That decision does not apply to this task."), 400)


def _require_releasable(proposal: Proposal) -> None:
    if proposal.draft.is_empty:
        raise RefusedError("empty_answer", _("An empty answer cannot be released. Write one, or reject."), 400)
    if proposal.check is None:
        raise RefusedError("not_checked", _("This text has not been checked yet. Read the result, then sign."))
    if objection := objection_to(run_of(proposal.task), proposal.signed):
        raise RefusedError("bad_standing", localized(objection))


def _propose(proposal: Proposal, actor: User) -> None:
    assert proposal.check is not None
    task = proposal.task
    if not proposal.is_as_proposed:
        task.proposal = store_verdict(run_of(task), proposal.draft, proposal.signed, proposal.check.policy_id)
    propose_work(task, proposal.work, actor)


def _put_forward(proposal: Proposal, actor: User, note: str) -> None:
    """The text needs a level above its author's, who so hands it on unsigned."""
    task = proposal.task
    void_signatures(task, actor)
    _propose(proposal, actor)
    await_signature(task)
    task.save()
    facts = {"level": int(task.level), "assignee": task.assignee_id, "verdict": task.proposal_id}
    record(task.project_id, "task.escalated", task, actor=actor, **facts, **leave_note(task, actor, note))
    tell_reviewer(task, ESCALATED, actor)


def _carry_out(decision: Decision, actor: User) -> Decision:
    for run in waiting_runs(decision.task):
        settle(run, decision, actor=actor)
    if decision.reason_code:
        _record(decision, actor)
    return decision


def _record(decision: Decision, actor: User) -> None:
    run, held, final = run_of(decision.task), held_verdict(decision.task), decision.verdict
    run.refresh_from_db()
    fields = [finding.field for finding in by_weight(held.detail) if finding.field]
    if final:
        fields = changed_fields(Draft.from_json(held.draft), Draft.from_json(final.draft))
    supplied = final if decision.outcome == Outcome.SUPPLIED else None
    notes = decision.task.signatures.filter(pk__in=decision.task.signed).exclude(note="").order_by("pk")
    record_incident(
        run,
        Origin.CORRECTION if final else Origin.REJECTION,
        decision.reason_code,
        actor=actor,
        decision=decision,
        place=place_of((supplied or held).detail),
        field=fields[0] if fields else "",
        note="\n".join(notes.values_list("note", flat=True)),
    )
