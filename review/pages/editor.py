"""The text to release, and what the verifier and the levels make of it as it is typed."""

import re
from contextlib import suppress
from dataclasses import asdict, replace
from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import HttpResponse, QueryDict
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST
from rapidfuzz.distance import Indel

from accounts.access import ProjectRequest, project_page
from accounts.models import Membership
from audit.hashing import canonical_sha256
from core.errors import RefusedError
from core.localization import localized
from grounding.runs.drafts import MAX_ANSWER_CHARACTERS, Draft
from grounding.runs.verdicts import citations_of
from ingestion.documents.standing import refusing_damage
from review.configuration import reason_codes, suggested_reason
from review.decisions.corrections import (
    Check,
    check_of,
    held_verdict,
    outcome_of,
    run_of,
    start_recheck,
    with_source_values,
)
from review.decisions.findings import by_weight, objections
from review.decisions.passages import passage_at
from review.decisions.signing import standing_signatures
from review.models import Outcome, Task, TaskKind
from review.pages.forms import DraftForm, proven_fields, token_of
from review.tasks.levels import REVIEWERS, demands_to_release, free_seats, role_for, seats
from review.tasks.lists import load_task

WAIT_SECONDS = 1.0
# A word or a number changes as a whole; Chinese changes by the character.
TOKEN = re.compile(r"[A-Za-z]+|\d+(?:[.,]\d+)*|.", re.DOTALL)


@project_page(write=REVIEWERS)
@require_POST
def check(request: ProjectRequest, task_id: int) -> HttpResponse:
    task = load_task(request.project, task_id)
    if task.kind not in (TaskKind.HELD, TaskKind.NO_EVIDENCE):
        raise PermissionDenied
    form = draft_form(task, request.POST)
    try:
        draft = _edited(form, task)
    except RefusedError as refusal:
        return render(request, "review/editor.html#check", {"task": task, "editor": {"error": refusal.message}})
    context = {"task": task, "editor": editor_context(task, request.membership, draft, request.POST, wait=WAIT_SECONDS)}
    rewritten = any(name in request.POST for name in ("take", "attach", "detach"))
    return render(request, "review/editor.html#rewritten" if rewritten else "review/editor.html#check", context)


def draft_form(task: Task, data: QueryDict) -> DraftForm:
    return DraftForm(data, run_of(task), Draft.from_json(held_verdict(task).draft))


def digest(draft: Draft) -> str:
    """Names the text whose result a page shows, so that no other text can be signed from it."""
    return canonical_sha256(asdict(draft))


def _edited(form: DraftForm, task: Task) -> Draft:
    """The typed draft, after whatever the button that was pressed does to it."""
    draft, data = form.draft(), form.data
    if "take" in data:
        findings = enumerate(by_weight(held_verdict(task).detail))
        taken = [finding for index, finding in findings if data["take"] in ("all", str(index))]
        return with_source_values(form.original, draft, taken)
    if "attach" in data:
        return replace(draft, citations=tuple(dict.fromkeys([*draft.citations, form.citation(data["attach"])])))
    return replace(draft, citations=tuple(each for each in draft.citations if token_of(each) != data.get("detach")))


def editor_context(
    task: Task, membership: Membership, draft: Draft, typed: QueryDict, wait: float = 0
) -> dict[str, Any]:
    held = held_verdict(task)
    original, signatures = Draft.from_json(held.draft), standing_signatures(task) if task.signed else []
    codes = [code for code in reason_codes(task.project_id) if code.active]
    suggested = suggested_reason(codes, [finding.rule for finding in by_weight(held.detail)])
    last = signatures[-1] if signatures else None
    context: dict[str, Any] = {
        "draft": draft,
        "digest": digest(draft),
        "has_answer": bool(original.answer or not original.fields),
        "rows": _rows(original, draft, proven_fields(held)),
        "citations": _citations(task, draft),
        "outcome": outcome_of(original, draft),
        "changes": changes(original.answer, draft.answer) if original.answer != draft.answer else [],
        "codes": codes,
        "reason_code": typed.get("reason_code") or (last and last.reason_code) or suggested,
        "overruling": typed.get("overruling") or (last.overruling if last else ""),
        "note": typed.get("note", "") if typed.get("action", "approve") == "approve" else "",
    }
    if draft.is_empty:
        empty = _("An empty answer cannot be released. Write one, or reject.")
        return context | ({"step": "no_evidence"} if context["outcome"] == Outcome.NO_EVIDENCE else {"error": empty})
    if len(draft.answer) > MAX_ANSWER_CHARACTERS:
        return context | {"error": _("This text is too long to be checked.")}
    found = check_of(task, draft)
    if found is None:
        recheck = start_recheck(run_of(task), draft, retry="retry" in typed)
        recheck.wait(wait)
        if (found := check_of(task, draft)) is None:
            return context | {"pending": not recheck.error, "error": localized(recheck.error), "can_retry": True}
    return context | _signing(task, membership, original, found, [signature.role for signature in signatures])


def _signing(task: Task, membership: Membership, original: Draft, found: Check, signed_as: list[str]) -> dict[str, Any]:
    """What this member's signature on this text would do."""
    demands = demands_to_release(task, original, found.draft, found.verdict)
    same_text = found.stored is not None and found.stored == task.proposal
    free = free_seats(demands.level, demands.signatures, signed_as if same_text else [])
    if role_for(membership, seats(demands.level, demands.signatures)) is None:
        step = "forward"
    elif same_text and (membership.user_id in task.barred or role_for(membership, free) is None):
        step = "wait"
    else:
        step = "release" if len(free) == 1 else "first"
    return {
        "verdict": found.verdict,
        "cites": list({(each.source, each.start): each for each in citations_of(found.verdict)}.values()),
        "is_original": found.draft == original,
        "overrules": bool(objections(found.verdict)),
        "demands": demands,
        "step": step,
        "voids": bool(signed_as) and not same_text,
    }


def _rows(original: Draft, draft: Draft, proven: set[str]) -> list[dict[str, Any]]:
    return [
        {"index": index, "field": new, "was": old.value}
        for index, (old, new) in enumerate(zip(original.fields, draft.fields, strict=True))
        if old.name not in proven
    ]


def _citations(task: Task, draft: Draft) -> list[dict[str, Any]]:
    shown = []
    for citation in draft.citations:
        label = " ".join(filter(None, [citation.article, citation.quote]))
        if not label and citation.source and citation.end:
            with suppress(RefusedError), refusing_damage():
                passage = passage_at(run_of(task), citation.source, citation.start or 0, citation.end)
                label = f"{passage.document.name} · {passage.citation.quote}"
        shown.append({"token": token_of(citation), "label": label or f"[{citation.start}, {citation.end})"})
    return shown


def changes(old: str, new: str) -> list[tuple[str, str]]:
    """Runs of text, each marked equal, delete or insert. What went comes before what took its place."""
    before, after = TOKEN.findall(old), TOKEN.findall(new)
    runs, i, j = [], 0, 0
    for block in Indel.opcodes(before, after).as_matching_blocks():
        runs += [("delete", before[i : block.a]), ("insert", after[j : block.b])]
        i, j = block.a + block.size, block.b + block.size
        runs.append(("equal", before[block.a : i]))
    return [(tag, "".join(tokens)) for tag, tokens in runs if tokens]
