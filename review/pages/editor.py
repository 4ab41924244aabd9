"""What a task's page sends while its reviewer works. Each reply is the regions of the page that have changed."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.access import WORKERS, ProjectRequest, project_page
from core.errors import RefusedError
from grounding.runs.drafts import MAX_ANSWER_CHARACTERS, MAX_CITATIONS
from ingestion.documents.standing import refusing_damage
from review.decisions import rulings
from review.decisions.corrections import run_of
from review.decisions.passages import passage_at
from review.decisions.rewriting import rewritten
from review.decisions.work import Work
from review.decisions.working_copies import change_work, keep_unsent
from review.models import Task, TaskKind
from review.pages.forms import ActForm, RulingForm, valid
from review.pages.workbench import bench_context
from review.tasks.leases import lease, leave, staleness
from review.tasks.levels import REVIEWERS, may_decide
from review.tasks.lists import load_task

WAIT_SECONDS = 1.0
# The inputs that hold a reviewer's own words and choices.
TYPED = re.compile(
    r"note|overruling|reason_code|reason|systematic|measure|conclusion"
    r"|form-(\d\d?-(text|owner|due_on|DELETE)|(TOTAL|INITIAL)_FORMS)"
)
LONGEST_KEPT = 2 * MAX_ANSWER_CHARACTERS


@project_page(write=REVIEWERS)
@require_POST
def rule(request: ProjectRequest, task_id: int) -> HttpResponse:
    """With no ruling, it waits a moment for the check of the text and shows the result."""
    task, problem, words = load_task(request.project, task_id), None, ""
    if task.kind not in (TaskKind.HELD, TaskKind.NO_EVIDENCE):
        raise PermissionDenied
    try:
        _apply(request, task)
    except RefusedError as refusal:
        problem, words = refusal, _storable(request.POST.get("text", ""))
        if words:
            keep_unsent(task, {"wording": words}, actor=request.user)
    # A page that has gone stale stays as its reviewer left it.
    if (problem and problem.status != 400) or not may_decide(task, request.membership):
        return _notice(request, task, problem, words)
    wait = 0 if request.POST.get("ruling") else WAIT_SECONDS
    context = bench_context(task, request.membership, can_act=True, wait=wait, retry="retry" in request.POST)
    return _notice(request, task, problem, words, regions=context)


def _apply(request: ProjectRequest, task: Task) -> None:
    sent = valid(RulingForm(request.POST))
    if sent["ruling"]:
        change_work(task, sent["revision"], _change(task, sent), actor=request.user)
    elif problem := staleness(task, sent["revision"], request.user):
        raise problem


def _change(task: Task, sent: dict[str, Any]) -> Callable[[Work], Work] | None:
    ruling, index, text, place = sent["ruling"], sent["part"] or 0, sent["text"], sent["place"]
    if ruling == "cite":
        with refusing_damage():
            passage_at(run_of(task), *place)
    changes: dict[str, Callable[[Work], Work]] = {
        "accept": lambda work: rulings.accept(work, index),
        "edit": lambda work: rulings.edit(work, index, text),
        "strike": lambda work: rulings.strike(work, index),
        "undo": lambda work: rulings.undo(work, index),
        "cite": lambda work: rulings.cite(work, index, place),
        "uncite": lambda work: rulings.uncite(work, index, place),
        "rewrite": lambda work: rewritten(work, text),
        "detach": lambda work: replace(work, citations=tuple(c for c in work.citations if c != sent["citation"])),
    }

    def change(work: Work) -> Work:
        if index >= len(work.parts) or (ruling in ("edit", "strike", "cite") and work.parts[index].kind == "whole"):
            raise RefusedError("no_claim", _("Choose a claim first."), 400)
        return _within_limits(changes[ruling](work))

    return None if ruling == "discard" else change


def _within_limits(work: Work) -> Work:
    if len(work.answer) > MAX_ANSWER_CHARACTERS:
        raise RefusedError("too_long", _("This text is too long to be checked."), 400)
    if sum(len(part.cited) + len(part.uncited) for part in work.parts) > MAX_CITATIONS:
        raise RefusedError("too_many", _("At most %d citations can be added or removed.") % MAX_CITATIONS, 400)
    return work


@project_page(write=WORKERS)
@require_POST
def keep(request: ProjectRequest, task_id: int) -> HttpResponse:
    """Typing is working on the task, so it takes the lease if that is free."""
    task = load_task(request.project, task_id)
    keep_typed(request, task)
    return _renew(request, task, may_take=True)


def keep_typed(request: ProjectRequest, task: Task) -> None:
    typed = {name: _storable(value) for name, value in request.POST.items() if TYPED.fullmatch(name)}
    keep_unsent(task, typed, actor=request.user)


def _storable(text: Any) -> str:
    return str(text).replace("\0", "")[:LONGEST_KEPT]


@project_page(write=REVIEWERS)
@require_POST
def keep_lease(request: ProjectRequest, task_id: int) -> HttpResponse:
    """The page calls this while its reviewer is active, and learns if it has gone stale."""
    task = load_task(request.project, task_id)
    return _renew(request, task, may_take=request.user.pk in (task.assignee_id, task.holder_id))


@project_page(write=REVIEWERS)
@require_POST
def end_lease(request: ProjectRequest, task_id: int) -> HttpResponse:
    leave(load_task(request.project, task_id), actor=request.user)
    return HttpResponse(status=204)


def _renew(request: ProjectRequest, task: Task, *, may_take: bool) -> HttpResponse:
    revision = valid(ActForm({"revision": request.POST.get("revision")}))["revision"]
    if may_take:
        lease(task, actor=request.user, revision=revision)
    return _notice(request, task, staleness(task, revision, request.user))


def _notice(
    request: ProjectRequest,
    task: Task,
    problem: RefusedError | None,
    words: str = "",
    regions: dict[str, Any] | None = None,
) -> HttpResponse:
    template = "review/claims.html#regions" if regions else "review/task.html#staleness"
    context = {"task": task, "problem": problem, "words": words, **(regions or {})}
    return render(request, template, context, status=problem.status if problem else 200)
