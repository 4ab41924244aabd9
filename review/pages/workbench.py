"""A run laid out for its reviewer: the answer as its reader will see it, and a card for each claim."""

from collections.abc import Sequence
from typing import Any

import msgspec
from django.utils.safestring import SafeString

from accounts.models import Membership
from grounding.pages.answer_html import answer_html
from grounding.runs.drafts import Draft
from grounding.verifier.verdict import Verdict
from ingestion.models import Document
from review.decisions.assessment import assess
from review.decisions.corrections import held_verdict, run_of
from review.decisions.findings import field_label
from review.decisions.proposals import Proposal
from review.decisions.work import Work, fresh_work
from review.decisions.working_copies import current_work, starting_work, working_copy
from review.memory.remembering import sharing
from review.models import Outcome, Task, TaskKind
from review.pages.cards import ROLES, Card, cards_of
from review.pages.signing import await_check, signing_context
from review.pages.sources import source_context, verdict_under_review

MOST_SHARING = 20
RELEASING = (Outcome.CONFIRMED, Outcome.CORRECTED, Outcome.SUPPLIED)


def workbench_context(task: Task, membership: Membership, *, can_act: bool) -> dict[str, Any]:
    """The whole page. `bench_context` is the part that changes as the reviewer works."""
    run, stored = run_of(task), verdict_under_review(task)
    context = bench_context(task, membership, can_act=can_act)
    first = context["first"].grounds[0].citation if context["first"] and context["first"].grounds else None
    return context | {
        "run": run,
        "stored": stored,
        "provisions": [(each.citation, ROLES[each.role]) for each in stored.detail.provisions],
        "source": first and source_context(run, stored.detail, first.source, first.start, first.end),
        "waiting": task.referrals.count(),
    }


def bench_context(
    task: Task, membership: Membership, *, can_act: bool, wait: float = 0, retry: bool = False
) -> dict[str, Any]:
    stored = verdict_under_review(task)
    draft, held = Draft.from_json(stored.draft), stored.detail
    labels = {field.name: field_label(field) for field in draft.fields}
    if task.kind == TaskKind.SPOT_CHECK or not (task.is_open or task.outcome in RELEASING):
        work = fresh_work(draft, held)
        cards = cards_of(
            assess(work, held, held, {}, {}), held, held, labels, is_signed=task.kind == TaskKind.SPOT_CHECK
        )
        return _laid_out(work, cards, held)
    copy = working_copy(task)
    start = starting_work(task, copy)
    proposal = Proposal(task, current_work(task, copy) if task.is_open else start, start)
    signing = await_check(proposal, wait, retry=retry) | signing_context(proposal, membership) if can_act else None
    checked, assessments = proposal.check.verdict if proposal.check else held, proposal.assessments
    if task.proposal and not task.is_open:
        # What was released, whatever has been remembered or withdrawn since.
        checked = task.proposal.detail
        assessments = assess(start, held, checked, proposal.passages, {})
    cards = cards_of(assessments, checked, held, labels, is_signed=bool(task.signed) and proposal.is_as_proposed)
    _note_sharing(task, proposal, cards)
    return _laid_out(proposal.work, cards, checked) | {
        "editor": signing,
        "copy": copy if task.is_open and proposal.work != start else None,
        "supplied": [(each, msgspec.json.encode(each).decode()) for each in proposal.work.citations],
        "has_answer": bool(held_verdict(task).answer or not draft.fields),
    }


def _laid_out(work: Work, cards: list[Card], verdict: Verdict) -> dict[str, Any]:
    ruled_on = [card for card in cards if card.assessment.needs_ruling]
    still_open = [card for card in ruled_on if card.assessment.is_open]
    passages = [*verdict.passages, *(each.citation for each in verdict.provisions)]
    sources = {each.source for each in (*passages, *(ground.citation for card in cards for ground in card.grounds))}
    return {
        "text": work.answer,
        "answer_html": _marked_answer(work, cards),
        "cards": cards,
        "fields": [card for card in cards if card.assessment.part.kind == "field"],
        "ruled_on": ruled_on,
        "open_count": len(still_open),
        "proven_count": sum(card.state in ("proven", "signed") for card in cards),
        "first": next(iter([*still_open, *ruled_on, *cards]), None),
        "names": {str(pk): name for pk, name in Document.objects.filter(pk__in=sources).values_list("pk", "name")},
    }


def _marked_answer(work: Work, cards: Sequence[Card]) -> SafeString:
    """What was struck out is still shown, with a line through it, so that it can be brought back."""
    texts = [part.was if part.is_struck or not part.text else part.text for part in work.parts]
    places, spans = work.spans(map(len, texts)), []
    for card in cards:
        index, (start, end) = card.assessment.index, places[card.assessment.index]
        spans.append((start, end, f"claim part-{index} is-{card.state}"))
        spans += [(start + left, start + right, name) for left, right, name in card.faults if start < end]
    return answer_html("".join(text for text, part in zip(texts, work.parts, strict=True) if part.in_answer), spans)


def _note_sharing(task: Task, proposal: Proposal, cards: Sequence[Card]) -> None:
    others = list(sharing(task, task.doubts).values_list("pk", "doubts")[:MOST_SHARING]) if task.is_open else []
    for card in cards if others else ():
        card.shared_with = [pk for pk, doubts in others if proposal.keys.get(card.assessment.index) in doubts]
