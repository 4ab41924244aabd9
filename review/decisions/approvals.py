"""Deciding on a held run: releasing it as it is or corrected, rejecting it, or confirming that there is no evidence."""

from django.utils.translation import gettext as _

from accounts.models import Membership, User
from audit.log import record
from core.errors import RefusedError
from core.localization import localized
from grounding.models import StoredVerdict
from grounding.runs.drafts import Draft
from grounding.runs.verdicts import objection_to, store_verdict
from review.decisions.corrections import Check, changed_fields, check_of, held_verdict, outcome_of, run_of
from review.decisions.findings import by_weight, objections, place_of
from review.decisions.signing import cosign, require_next_signer, require_reason, sign_alone
from review.incidents.recording import record_incident
from review.models import Decision, Origin, Outcome, Task, TaskKind
from review.tasks.handover import await_signature, leave_note, raise_level
from review.tasks.leases import deciding
from review.tasks.levels import demands_to_release, role_for, seats
from review.tasks.referrals import settle, waiting_runs


def approve(
    task: Task, revision: int, draft: Draft, *, actor: User, reason_code: str = "", overruling: str = "", note: str = ""
) -> Decision | None:
    """Sign this text, which must have been checked. There is no decision yet if it needs another reviewer."""
    with deciding(task, revision, actor) as (task, membership):
        _require_held(task)
        original = Draft.from_json(held_verdict(task).draft)
        outcome = outcome_of(original, draft)
        if outcome == Outcome.NO_EVIDENCE:
            return _carry_out(sign_alone(task, membership, outcome=outcome, note=note), actor)
        check = _releasable(task, draft)
        demands = demands_to_release(task, original, draft, check.verdict)
        same_text = check.stored is not None and check.stored == task.proposal
        if same_text:
            require_next_signer(task, membership)
        raise_level(task, demands.level)
        task.signatures_required, task.risk = demands.signatures, demands.risk
        if role_for(membership, seats(demands.level, demands.signatures)) is None:
            _put_forward(task, check, membership, note)
            return None
        if objections(check.verdict) and not overruling:
            raise RefusedError("reason_to_overrule", _("Say why you overrule the rule's finding."), 400)
        if outcome != Outcome.CONFIRMED:
            require_reason(task, reason_code)
        task.proposal = _stored(task, check)
        decision = cosign(
            task,
            membership,
            same_text=same_text,
            outcome=outcome,
            verdict=task.proposal,
            reason_code="" if outcome == Outcome.CONFIRMED else reason_code,
            overruling=overruling if objections(check.verdict) else "",
            note=note,
        )
        return decision and _carry_out(decision, actor)


def reject(task: Task, revision: int, reason_code: str, *, actor: User, note: str = "") -> Decision:
    with deciding(task, revision, actor) as (task, membership):
        _require_held(task)
        require_reason(task, reason_code)
        decision = sign_alone(task, membership, outcome=Outcome.REJECTED, reason_code=reason_code, note=note)
        return _carry_out(decision, actor)


def _require_held(task: Task) -> None:
    if task.kind not in (TaskKind.HELD, TaskKind.NO_EVIDENCE):
        raise RefusedError("wrong_kind", _("That decision does not apply to this task."), 400)


def _releasable(task: Task, draft: Draft) -> Check:
    if draft.is_empty:
        raise RefusedError("empty_answer", _("An empty answer cannot be released. Write one, or reject."), 400)
    check = check_of(task, draft)
    if check is None:
        raise RefusedError("not_checked", _("This text has not been checked yet. Read the result, then sign."))
    if objection := objection_to(run_of(task), check.verdict):
        raise RefusedError("bad_standing", localized(objection))
    return check


def _stored(task: Task, check: Check) -> StoredVerdict:
    return check.stored or store_verdict(run_of(task), check.draft, check.verdict, check.policy_id)


def _put_forward(task: Task, check: Check, membership: Membership, note: str) -> None:
    """The text needs a level above its author's, who so hands it on unsigned."""
    task.proposal = _stored(task, check)
    await_signature(task)
    task.save()
    facts = {"level": int(task.level), "assignee": task.assignee_id, "verdict": task.proposal.pk}
    noted = leave_note(task, membership.user, note)
    record(task.project_id, "task.escalated", task, actor=membership.user, **facts, **noted)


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
