"""A reviewer's own version of a draft: how it differs, and what the verifier makes of it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import pairwise

from rapidfuzz.distance import Indel

from core.bilingual import Bilingual
from core.folding import fold
from grounding.models import Recheck, Run, StoredVerdict
from grounding.policies import current_policy
from grounding.runs.drafts import Draft
from grounding.runs.rechecks import request_recheck
from grounding.verifier import SuppliedCitation
from grounding.verifier.verdict import Citation, Finding, Verdict
from review.decisions.passages import passage_at
from review.models import Outcome, Task

TYPED_PAST = ("superseded", Bilingual("文本已再次修改。", "The text has been edited again."))


@dataclass(frozen=True)
class Check:
    """A draft with its verdict, which is `stored` already or else comes from a recheck."""

    draft: Draft
    verdict: Verdict
    policy_id: int
    stored: StoredVerdict | None = None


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
    for stored in (task.proposal, held_verdict(task)):
        if stored and Draft.from_json(stored.draft) == draft:
            return Check(draft, stored.detail, stored.policy_id, stored)
    run = run_of(task)
    recheck = latest_recheck(run, draft)
    if recheck is None or (verdict := recheck.detail) is None:
        return None
    original = Draft.from_json(held_verdict(task).draft)
    attached = [citation for citation in draft.citations if citation not in original.citations]
    return Check(draft, _with_citations(run, draft, verdict, attached), recheck.policy_id)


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


def _with_citations(run: Run, draft: Draft, verdict: Verdict, attached: Iterable[SuppliedCitation]) -> Verdict:
    """Put each passage that the reviewer attached first among the citations of the claim or field most like it."""
    claims, fields = list(verdict.claims), list(verdict.fields)
    values = {field.name: f"{field.label or ''} {field.value}" for field in draft.fields if field.value}
    texts = [draft.answer[claim.start : claim.end] for claim in claims] + [values.get(f.name, "") for f in fields]
    for supplied in attached:
        citation = passage_at(run, supplied.source or "", supplied.start or 0, supplied.end or 0).citation
        likeness = {index: _likeness(text, citation.quote) for index, text in enumerate(texts) if text}
        if not likeness:
            continue
        best = max(likeness, key=likeness.__getitem__)
        citation = replace(citation, similarity=round(likeness[best], 4))
        if best < len(claims):
            claims[best] = replace(claims[best], citations=_led_by(citation, claims[best].citations))
        else:
            field = fields[best - len(claims)]
            fields[best - len(claims)] = replace(field, citations=_led_by(citation, field.citations))
    return replace(verdict, claims=tuple(claims), fields=tuple(fields))


def _led_by(first: Citation, citations: tuple[Citation, ...]) -> tuple[Citation, ...]:
    span = (first.source, first.start, first.end)
    return (first, *(other for other in citations if (other.source, other.start, other.end) != span))


def _likeness(text: str, quote: str) -> float:
    pairs = set(pairwise(fold(text).text))
    return len(pairs & set(pairwise(fold(quote).text))) / max(len(pairs), 1)
