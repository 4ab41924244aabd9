"""A reviewer's text is checked without the LLM, so what the LLM said of the claims that were left alone is kept."""

from dataclasses import replace

from grounding.models import StoredVerdict
from grounding.verifier import Policy
from grounding.verifier.answer.splitting import parse_answer
from grounding.verifier.provers.llm.settling import with_recorded
from grounding.verifier.verdict import ClaimResult, Verdict
from review.decisions.findings import LLM_OBJECTION, claim_of
from review.decisions.wording import as_read
from review.decisions.work import words_of


def with_llm_opinions(verdict: Verdict, answer: str, held: StoredVerdict, policy: Policy) -> Verdict:
    """An objection follows its claim's words. A proof or a rewording also needs the same lead-in and headings."""
    before = held.detail
    by_words = {_words(answer, claim): claim for claim in verdict.claims}
    now = {old: by_words[words] for old in before.claims if (words := _words(held.answer, old)) in by_words}
    was_written, written = (parse_answer(text, held.run.question).claims for text in (held.answer, answer))
    moved = tuple(
        replace(old, start=new.start, end=new.end)
        for old, new in now.items()
        if as_read(old, was_written) == as_read(new, written)
    )
    on_claims, on_whole = [], []
    for objection in (each for each in before.findings if each.rule == LLM_OBJECTION):
        if (claim := claim_of(objection, before)) is None:
            on_whole.append(replace(objection, start=0, end=len(answer)))
        elif claim in now:
            on_claims.append(replace(objection, start=now[claim].start, end=now[claim].end))
    verdict = with_recorded(verdict, replace(before, claims=moved, findings=tuple(on_claims)), policy)
    rewordings = {each.start: each.suggestion for each in moved}
    claims = tuple(replace(each, suggestion=rewordings.get(each.start)) for each in verdict.claims)
    findings = (*verdict.findings, *on_whole)
    return replace(verdict, passed=not findings, claims=claims, findings=findings)


def _words(answer: str, claim: ClaimResult) -> str:
    return answer[slice(*words_of(answer, claim.start, claim.end))]
