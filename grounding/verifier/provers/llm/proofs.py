"""Turns the model's opinion of sentences into checked proofs of claims, and into rewordings that have passed."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TypeVar

from grounding.verifier.answer.claims import Claim, Span
from grounding.verifier.checks.proof import Checked, check_proofs
from grounding.verifier.checks.proof_types import Proof
from grounding.verifier.policy import Policy
from grounding.verifier.provers.builtin.examination import Examination, examine
from grounding.verifier.provers.llm.reply import Opinion, SentenceOpinion
from grounding.verifier.submission import Submission
from grounding.verifier.verdict import Basis

# A claim of several sentences takes the basis that asks most of it.
_STRICTEST_FIRST: tuple[Basis, ...] = ("absent", "calculated", "source", "applied", "no_assertion")

T = TypeVar("T")
Edit = tuple[int, int, str]  # a span of the answer, and what should stand there


def overlaps(first: Span, second: Span) -> bool:
    return first[0] < second[1] and second[0] < first[1]


def checked_proofs(examination: Examination, opinion: Opinion) -> list[Checked]:
    """One for each claim that asserts something."""
    comparisons = [each.comparison for each in examination.claims]
    proofs = [_proof_of(c.written, opinion.sentences) for c in comparisons]
    return check_proofs(comparisons, proofs, opinion.read_whole)


def _proof_of(claim: Claim, sentences: Sequence[SentenceOpinion]) -> Proof:
    """An item is read after its lead-in, so it takes the lead-in's lines and steps too."""
    own = [each.proof for each in sentences if overlaps(each.span, (claim.start, claim.end))]
    borrowed = {*claim.positions, *(cited.span[0] for cited in claim.cited)}
    proofs = [*own, *(each.proof for each in sentences if not borrowed.isdisjoint(range(*each.span)))]
    return Proof(
        min((proof.basis for proof in own), key=_STRICTEST_FIRST.index, default="source"),
        _joined(proof.lines for proof in proofs),
        _joined(proof.steps for proof in proofs),
        _joined(proof.searched for proof in proofs),
        max((proof.place for proof in own), default=0),
    )


def _joined(parts: Iterable[tuple[T, ...]]) -> tuple[T, ...]:
    return tuple(dict.fromkeys(each for part in parts for each in part))


def passing_edits(submission: Submission, opinion: Opinion, policy: Policy) -> list[Edit]:
    """The model's rewordings that pass, in the reworded answer, what a proven claim must pass."""
    answer, sentences = submission.answer[: opinion.sentences[0].span[0]], []
    edits: dict[Span, Edit] = {}
    for sentence in opinion.sentences:
        start, end = sentence.span
        first, last, words = edit = _edit(submission.answer, sentence)
        text = submission.answer[start:first] + words + submission.answer[last:end]
        sentences.append(replace(sentence, span=(len(answer), len(answer) + len(text))))
        edits |= {sentences[-1].span: edit} if first < last or words else {}
        answer += text
    if not edits or not (examination := examine(replace(submission, answer=answer, citations=()), policy)).claims:
        return []
    checked = checked_proofs(examination, replace(opinion, sentences=sentences))
    failed = [(each.comparison.written.start, each.comparison.written.end) for each in checked if each.findings]
    failed += [(finding.start, finding.end) for finding in examination.findings if finding.final]
    return [edit for span, edit in edits.items() if not any(overlaps(span, each) for each in failed)]


def _edit(answer: str, sentence: SentenceOpinion) -> Edit:
    """The least that must change, so that list marks and line breaks stay."""
    written = answer[slice(*sentence.span)]
    old, new = written.strip(), sentence.rewording or written.strip()
    start = sentence.span[0] + written.index(old)
    head = _shared_opening(old, new)
    tail = _shared_opening(old[head:][::-1], new[head:][::-1])
    return start + head, start + len(old) - tail, new[head : len(new) - tail]


def _shared_opening(first: str, second: str) -> int:
    differences = (at for at, (one, other) in enumerate(zip(first, second, strict=False)) if one != other)
    return next(differences, min(len(first), len(second)))
