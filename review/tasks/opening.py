"""Opening tasks."""

from dataclasses import asdict

from django.utils import timezone

from audit.log import record
from core.folding import fold
from grounding.models import Run, StoredVerdict
from grounding.pages.answer_html import answer_text
from grounding.runs.drafts import Draft
from review.configuration import settings_of
from review.decisions.findings import by_weight, field_label, place_of
from review.models import Task
from review.tasks.deadlines import set_deadline
from review.tasks.dispatch import ASSIGNED, dispatch, tell_reviewer
from review.tasks.levels import roles_in, seats

EXCERPT_CHARACTERS = 160


def open_task(task: Task) -> Task:
    """Give a new task its deadline and its reviewer. Call inside `changing`."""
    task.signing_level = task.level
    task.roles = roles_in(seats(task.level, task.signatures_required))
    task.search_text = fold(task.search_text).text
    set_deadline(task, settings_of(task.project_id), timezone.now())
    dispatch(task)
    task.save()
    facts = {"kind": str(task.kind), "level": int(task.level), "run": task.run_id and str(task.run_id)}
    record(task.project_id, "task.opened", task, actor=None, assignee=task.assignee_id, **facts)
    if not task.is_about_a_run:
        tell_reviewer(task, ASSIGNED)
    return task


def task_about(run: Run, verdict: StoredVerdict) -> Task:
    """An unsaved task, with what the queue shows of this verdict."""
    draft = Draft.from_json(verdict.draft)
    values = [f"{field_label(field)}: {field.value or '—'}" for field in draft.fields]
    text = " ".join(" · ".join(filter(None, [answer_text(draft.answer), *values])).split())
    findings = by_weight(verdict.detail)
    return Task(
        project_id=run.project_id,
        run=run,
        risk=verdict.risk,
        confidence=verdict.confidence,
        document_id=_document_of(run, verdict),
        title=run.question[:EXCERPT_CHARACTERS],
        excerpt=text[:EXCERPT_CHARACTERS],
        finding={"rule": findings[0].rule, **asdict(findings[0].message)} if findings else None,
        search_text=f"{run.question} {text}",
    )


def _document_of(run: Run, verdict: StoredVerdict) -> str | None:
    """The one that the run names comes first, so that faults of a contract and of its amendments count together."""
    if len(run.scope) != 1 and (place := place_of(verdict.detail)):
        return place.source
    in_scope = run.scope or list(run.snapshot.pins.values_list("document", flat=True)[:2])
    return str(in_scope[0]) if len(in_scope) == 1 else None
