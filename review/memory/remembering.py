"""Keeping the claims of a signed answer, and settling the other tasks that were waiting on them."""

from collections.abc import Iterator

from django.db.models import QuerySet

from accounts.models import User
from audit.log import record
from grounding.models import Releaser
from grounding.runs.outcomes import release_run
from grounding.runs.verdicts import objection_to, store_verdict
from review.decisions.corrections import run_of
from review.decisions.proposals import Proposal
from review.decisions.signing import close_task
from review.decisions.working_copies import current_work, starting_work, working_copy
from review.memory.keys import doubt_keys
from review.memory.recalling import note_reliance
from review.models import Decision, Outcome, SignedClaim, Task
from review.tasks.dispatch import dispatch
from review.tasks.levels import demands_of, roles_in, seats
from review.tasks.referrals import waiting_runs


def remember(proposal: Proposal, decision: Decision, actor: User) -> None:
    """Call inside the decision, before its runs are released."""
    assert proposal.check is not None
    task, runs = decision.task, waiting_runs(decision.task)
    signed = [
        SignedClaim(project_id=task.project_id, decision=decision, key=key, start=start, end=end, corrected=corrected)
        for key, start, end, corrected in _settled(proposal)
    ]
    SignedClaim.objects.bulk_create(signed)
    for run in runs:
        run.signed_claims.add(*signed)
        note_reliance(run, proposal.check.recalled)
    for other in sharing(task, [each.key for each in signed if not each.corrected]):
        _settle_if_signed(other, task, actor)


def sharing(task: Task, keys: list[str]) -> QuerySet[Task]:
    """The other open tasks that have any of these doubts."""
    others = Task.objects.filter(project=task.project_id, closed_at=None, doubts__overlap=keys).exclude(pk=task.pk)
    return others.order_by("pk") if keys else others.none()


def _settled(proposal: Proposal) -> Iterator[tuple[str, int, int, bool]]:
    assert proposal.check is not None
    verdict, work = proposal.check.verdict, proposal.work
    for index, key in doubt_keys(run_of(proposal.task), proposal.draft, verdict).items():
        yield key, verdict.claims[index].start, verdict.claims[index].end, False
    spans = work.spans()
    for index, key in proposal.keys.items():
        if work.parts[index].is_changed and not work.parts[index].is_struck:
            yield key, *spans[index], True


def _settle_if_signed(task: Task, signed_in: Task, actor: User) -> None:
    """A task that a colleague has begun on, or has sent higher than these signers, is left to its own reviewers."""
    copy = working_copy(task)
    if task.proposal_id or task.is_leased or task.signing_level > signed_in.signing_level:
        return
    proposal = Proposal(task, current_work(task, copy), starting_work(task, copy))
    if proposal.work.digest != proposal.start.digest or (check := proposal.check) is None:
        return
    if check.verdict.findings:
        _ask_for_less(task, demands_of(check.verdict).signatures, check.verdict.risk)
    elif not objection_to(run_of(task), check.verdict):
        close_task(task, Outcome.SIGNED_ELSEWHERE)
        record(task.project_id, "task.signed_elsewhere", task, actor=actor, task=signed_in.pk)
        for run in waiting_runs(task):
            note_reliance(run, check.recalled)
            stored = store_verdict(run, check.draft, check.verdict, check.policy_id)
            release_run(run, stored, by=Releaser.REVIEWER, actor=actor)


def _ask_for_less(task: Task, signatures: int, risk: str) -> None:
    task.signatures_required, task.risk = signatures, risk
    task.roles = roles_in(seats(task.signing_level, signatures))
    if not task.assigned_by_hand:
        dispatch(task)
    task.save()
