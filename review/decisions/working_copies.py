"""Keeping what reviewers have done on a task and not yet signed. It is scratch work, so it makes no audit event."""

from collections.abc import Callable, Mapping

import msgspec

from accounts.models import User
from core.changes import changing
from grounding.runs.drafts import GONE, Draft
from review.decisions.corrections import held_verdict
from review.decisions.rewriting import with_draft
from review.decisions.rulings import unruled
from review.decisions.work import Work, fresh_work
from review.models import Task, UnsentForm, WorkingCopy
from review.tasks.leases import deciding, hold


def working_copy(task: Task) -> WorkingCopy | None:
    return WorkingCopy.objects.filter(task=task).select_related("author").first()


def current_work(task: Task, copy: WorkingCopy | None) -> Work:
    return msgspec.convert(copy.current, Work) if copy else starting_work(task, copy)


def starting_work(task: Task, copy: WorkingCopy | None) -> Work:
    """The text as it was last signed or put forward, or else as it came."""
    if copy and copy.proposed:
        return msgspec.convert(copy.proposed, Work)
    held = held_verdict(task)
    work = fresh_work(Draft.from_json(held.draft), held.detail)
    return unruled(with_draft(work, Draft.from_json(task.proposal.draft))) if task.proposal else work


def change_work(task: Task, revision: int, change: Callable[[Work], Work] | None, *, actor: User) -> None:
    """With no `change`, go back to the start. Working on a task is what takes it; looking at it is not."""
    with deciding(task, revision, actor) as (task, _membership):
        hold(task, actor)
        copy = working_copy(task)
        work = change(current_work(task, copy)) if change else starting_work(task, copy)
        _store(task, actor, current=msgspec.to_builtins(work))


def propose_work(task: Task, work: Work, actor: User) -> None:
    """Call inside the change that signs it or puts it forward."""
    stored = msgspec.to_builtins(unruled(work))
    _store(task, actor, current=stored, proposed=stored)


def _store(task: Task, actor: User, **values: object) -> None:
    WorkingCopy.objects.update_or_create(task=task, defaults={"author": actor, **values})


def keep_unsent(task: Task, values: Mapping[str, str], *, actor: User) -> None:
    """A reviewer's own words are kept whoever has the task, and even if it has been decided meanwhile."""
    with changing(task.project_id):
        form = task.unsent_forms.filter(author=actor).first() or UnsentForm(task=task, author=actor, values={})
        form.values = {name: value for name, value in {**form.values, **values}.items() if value}
        if form.values and not task.referrals.filter(run__draft__answer=GONE).exists():
            form.save()
        elif form.pk:
            form.delete()


def forget_unsent(task: Task, *, actor: User) -> None:
    task.unsent_forms.filter(author=actor).delete()
