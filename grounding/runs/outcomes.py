"""How a run ends. Each function checks the run's status afresh, inside its transaction."""

from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import Actor
from audit.log import record
from core.bilingual import Bilingual
from core.changes import changing
from core.errors import RefusedError
from core.localization import localized
from grounding.models import Releaser, Run, RunStatus, StoredVerdict
from grounding.runs.drafts import Draft
from grounding.runs.review_seam import desk
from grounding.runs.verdicts import objection_to


def release_run(run: Run, verdict: StoredVerdict, *, by: Releaser, actor: Actor) -> None:
    """Let the app have the text that `verdict` is about, if what it cites is still in good standing."""
    if Draft.from_json(verdict.draft).is_empty:
        raise RefusedError("nothing_to_release", _("The answer is empty, so there is nothing to release."))
    with changing(run.project_id):
        if objection := objection_to(run, verdict.detail):
            raise RefusedError("bad_standing", localized(objection))
        _move(run, RunStatus.PENDING_REVIEW, RunStatus.RELEASED, release=verdict, released_by=by)
        _tell(run, actor, by=str(by), verdict=verdict.pk, sha256=verdict.sha256)


def reject_run(run: Run, *, actor: Actor) -> None:
    with changing(run.project_id):
        _move(run, RunStatus.PENDING_REVIEW, RunStatus.REJECTED)
        _tell(run, actor)


def confirm_no_evidence(run: Run, *, actor: Actor) -> None:
    with changing(run.project_id):
        _move(run, RunStatus.PENDING_REVIEW, RunStatus.NO_EVIDENCE)
        _tell(run, actor)


def withdraw_run(run: Run, *, actor: Actor, reason: str) -> None:
    """Take back a released answer. `reason` is a code, since it goes into the audit chain."""
    with changing(run.project_id):
        _move(run, RunStatus.RELEASED, RunStatus.WITHDRAWN)
        _tell(run, actor, reason=reason)


def fail_run(run: Run, code: str, message: Bilingual) -> None:
    with changing(run.project_id):
        if run.finish((code, message), status=RunStatus.FAILED, settled_at=timezone.now()):
            _tell(run, None, code=code)


def _move(run: Run, old: RunStatus, new: RunStatus, **changes: Any) -> None:
    changes |= {"status": new, "settled_at": timezone.now()}
    if not Run.objects.filter(pk=run.pk, status=old).update(**changes):
        raise RefusedError("run_changed", _("This run has changed in the meantime."))
    for name, value in changes.items():
        setattr(run, name, value)


def _tell(run: Run, actor: Actor, **facts: Any) -> None:
    record(run.project_id, f"run.{run.status}", run, actor=actor, **facts)
    desk().announce(run)
