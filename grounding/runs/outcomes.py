"""How a run ends. Each function checks the run's status afresh, inside its transaction."""

from dataclasses import asdict, replace
from typing import Any

from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import Actor
from audit.log import record
from core.bilingual import Bilingual
from core.changes import changing, joining_change
from core.errors import RefusedError
from core.localization import localized
from grounding.models import Releaser, Run, RunStatus, StoredVerdict
from grounding.proving.suspension import weigh_escape
from grounding.runs.bulk_queue import wake_bulk_runs
from grounding.runs.drafts import Draft
from grounding.runs.parts import proven_part
from grounding.runs.review_seam import desk, run_notified
from grounding.runs.same_answer import fingerprints, others_saying
from grounding.runs.verdicts import objection_to, store_verdict

PENDING = Q(status=RunStatus.PENDING_REVIEW)


def release_run(run: Run, verdict: StoredVerdict, *, by: Releaser | None, actor: Actor) -> None:
    """Let the app have the text that `verdict` is about, if what it cites is still in good standing.

    With no `by`, that text is the proven part of a held draft, and the run goes on waiting for review.
    """
    draft = Draft.from_json(verdict.draft)
    if draft.is_empty:
        raise RefusedError("nothing_to_release", _("The answer is empty, so there is nothing to release."))
    if draft != draft.without_reasoning():
        raise RefusedError("unchecked_text", _("The <think> block is never checked. Remove it, then sign."))
    if by is None and draft.answer and run.verdict:
        # What would come back is the whole answer, and not its provisional text.
        draft = replace(draft, answer=run.verdict.answer)
    released = {"release": verdict, "fingerprints": fingerprints(run.question, draft), "outdated": None}
    facts = {"verdict": verdict.pk, "sha256": verdict.sha256}
    with changing(run.project_id):
        if objection := objection_to(run, verdict.detail):
            raise RefusedError("bad_standing", localized(objection))
        if by is None:
            _change(run, PENDING, **released)
            _notify(run, "run.partly_released", **facts)
        else:
            _move(run, PENDING, RunStatus.RELEASED, released_by=by, **released)
            _tell(run, actor, by=str(by), **facts)


def hold_run(run: Run, doubts: list[str]) -> None:
    """Open a review of a run's first verdict, and meanwhile release what is proven. Call inside `changing`."""
    assert run.verdict is not None
    record(run.project_id, "run.held", run, actor=None, risk=run.verdict.risk)
    desk().open_review(run, doubts)
    # An earlier decision on the same answer settles it at once.
    if run.status == RunStatus.PENDING_REVIEW:
        release_proven_part(run)
        run_notified.send(Run, run=run, event="run.held")


def release_proven_part(run: Run) -> None:
    assert run.verdict is not None
    draft, verdict = proven_part(run.verdict)
    with joining_change(run.project_id):
        if not draft.is_empty and objection_to(run, verdict) is None:
            release_run(run, store_verdict(run, draft, verdict, run.policy_id), by=None, actor=None)


def shadow_run(run: Run) -> None:
    """End a shadow run with a note of the review that it would have needed. Call inside `changing`."""
    assert run.verdict is not None
    forecast = None if run.verdict.passed else asdict(desk().forecast(run))
    _move(run, PENDING, RunStatus.SHADOWED, forecast=forecast)
    record(run.project_id, "run.shadowed", run, actor=None)


def reject_run(run: Run, *, actor: Actor) -> None:
    with changing(run.project_id):
        _move(run, PENDING, RunStatus.REJECTED)
        _tell(run, actor)


def confirm_no_evidence(run: Run, *, actor: Actor) -> None:
    with changing(run.project_id):
        _move(run, PENDING, RunStatus.NO_EVIDENCE)
        _tell(run, actor)


def withdraw_run(run: Run, *, actor: Actor, reason: str) -> None:
    """Take back a released answer, or a held one's released part. `reason` is a `Withdrawal`."""
    with changing(run.project_id):
        _move(run, Run.OUT, RunStatus.WITHDRAWN, withdrawal=reason, outdated=None)
        _tell(run, actor, reason=str(reason))
        weigh_escape(run, actor=actor)


def withdraw_everywhere(run: Run, *, actor: Actor, reason: str, field: str = "") -> None:
    """Withdraw a wrong answer from every run that released it. If only one `field` is wrong, go by that field."""
    assert run.release is not None
    wrong = tuple(each for each in Draft.from_json(run.release.draft).fields if each.name == field and each.value)
    with changing(run.project_id):
        if wrong:
            _change(run, Run.OUT, fingerprints=fingerprints(run.question, Draft("", fields=wrong)))
        for each in [run, *others_saying(run)]:
            withdraw_run(each, actor=actor, reason=reason)


def mark_outdated(run: Run, cause: tuple[str, Bilingual] | None) -> None:
    """Say that the text behind what was released has changed since, or with no cause that it is in force again."""
    outdated = cause and {"code": cause[0], **asdict(cause[1])}
    with changing(run.project_id):
        if outdated != run.outdated:
            _change(run, Run.OUT, outdated=outdated)
            _notify(run, "run.outdated" if cause else "run.restored", code=cause and cause[0])


def fail_run(run: Run, code: str, message: Bilingual) -> None:
    with changing(run.project_id):
        if run.finish((code, message), status=RunStatus.FAILED, settled_at=timezone.now()):
            _tell(run, None, code=code)
            if run.bulk_id:
                wake_bulk_runs(run.project_id)


def _move(run: Run, old: Q, new: RunStatus, **changes: Any) -> None:
    _change(run, old, status=new, settled_at=timezone.now(), **changes)


def _change(run: Run, expected: Q, **changes: Any) -> None:
    if not Run.objects.filter(expected, pk=run.pk).update(**changes):
        raise RefusedError("run_changed", _("This run has changed in the meantime."))
    for name, value in changes.items():
        setattr(run, name, value)


def _notify(run: Run, event: str, **facts: Any) -> None:
    record(run.project_id, event, run, actor=None, **facts)
    run_notified.send(Run, run=run, event=event)


def _tell(run: Run, actor: Actor, **facts: Any) -> None:
    record(run.project_id, f"run.{run.status}", run, actor=actor, **facts)
    desk().announce(run)
