"""A reviewer's own version of a draft: how it differs, and what the verifier makes of it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from rapidfuzz.distance import Indel

from core.bilingual import Bilingual
from grounding.models import Recheck, Run, StoredVerdict
from grounding.policies import current_policy, load_policy
from grounding.runs.drafts import Draft
from grounding.runs.rechecks import request_recheck
from grounding.verifier.verdict import Finding, Verdict
from review.decisions.llm_opinions import with_llm_opinions
from review.memory.keys import doubt_keys
from review.memory.recalling import recall, rests_on_withdrawn
from review.models import Outcome, SignedClaim, Task

TYPED_PAST = ("superseded", Bilingual("文本已再次修改。", "The text has been edited again."))


@dataclass(frozen=True)
class Check:
    """A draft with its verdict, in which the claims that were signed before are proven."""

    draft: Draft
    verdict: Verdict
    policy_id: int
    recalled: tuple[SignedClaim, ...] = ()


def run_of(task: Task) -> Run:
    assert task.run is not None
    return task.run


def held_verdict(task: Task) -> StoredVerdict:
    verdict = run_of(task).verdict
    assert verdict is not None
    return verdict


def latest_recheck(run: Run, draft: Draft) -> Recheck | None:
    rechecks = run.rechecks.filter(draft=draft.to_json(), policy=current_policy(run.project))
    return rechecks.order_by("-created_at").first()


def start_recheck(run: Run, draft: Draft, *, retry: bool) -> Recheck:
    """The recheck of this draft, started if need be. Versions that were typed past stop waiting for the worker."""
    recheck = latest_recheck(run, draft)
    if recheck and not (recheck.error and (retry or recheck.error["code"] == TYPED_PAST[0])):
        return recheck
    for waiting in run.rechecks.filter(wake_at__isnull=False, attempts=0):
        waiting.finish(TYPED_PAST)
    return request_recheck(run, draft)


def check_of(task: Task, draft: Draft) -> Check | None:
    """The verdict on exactly this draft, if there is one yet."""
    run, held = run_of(task), held_verdict(task)
    found: StoredVerdict | Recheck | None = held
    if Draft.from_json(held.draft) != draft or rests_on_withdrawn(run):
        found = latest_recheck(run, draft)
    if found is None or found.detail is None:
        return None
    verdict = found.detail
    if "prover" in held.detail.models and draft.answer != held.answer:
        verdict = with_llm_opinions(verdict, draft.answer, held, load_policy(found.policy_id))
    verdict, recalled = recall(run, verdict, doubt_keys(run, draft, verdict))
    return Check(draft, verdict, found.policy_id, recalled)


def outcome_of(original: Draft, draft: Draft) -> Outcome:
    """Adding a citation corrects nothing; changing a word, or dropping a citation that was given, does."""
    if original.is_empty:
        return Outcome.NO_EVIDENCE if draft.is_empty else Outcome.SUPPLIED
    same = draft.answer == original.answer and not changed_fields(original, draft)
    return Outcome.CONFIRMED if same and set(original.citations) <= set(draft.citations) else Outcome.CORRECTED


def changed_fields(original: Draft, draft: Draft) -> list[str]:
    return [new.name for old, new in zip(original.fields, draft.fields, strict=True) if old.value != new.value]


def with_source_values(original: Draft, draft: Draft, findings: Iterable[Finding]) -> Draft:
    """Put the source's words in place of those that these findings mark in the original, where they still stand."""
    findings = [finding for finding in findings if finding.replacement is not None]

    def mended(name: str | None, old: str, new: str) -> str:
        edits = [(each.start, each.end, each.replacement or "") for each in findings if each.field == name]
        return apply_edits(old, new, edits)

    fields = tuple(
        replace(new, value=mended(new.name, old.value, new.value))
        for old, new in zip(original.fields, draft.fields, strict=True)
    )
    return replace(draft, answer=mended(None, original.answer, draft.answer), fields=fields)


def apply_edits(original: str, current: str, edits: Iterable[tuple[int, int, str]]) -> str:
    """Apply edits that are given by offsets into `original`. One whose words have since been changed is left out."""
    kept = Indel.opcodes(original, current).as_matching_blocks()
    limit = len(original)
    for start, end, words in sorted(set(edits), reverse=True):
        block = next((block for block in kept if block.size and block.a <= start <= end <= block.a + block.size), None)
        if block is None or end > limit:
            continue
        left, right = start - block.a + block.b, end - block.a + block.b
        # Words that only add to the old ones (应当 → 不应当) leave those standing once they have been taken.
        taken = original[start:end] in words and words in current[max(right - len(words), 0) : left + len(words)]
        if not (taken and current != original):
            current, limit = current[:left] + words + current[right:], start
    return current
