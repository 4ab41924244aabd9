"""Sharing out a whole new text among a draft's parts, so that rulings on the untouched claims stand."""

from dataclasses import replace
from itertools import accumulate, pairwise

from rapidfuzz.distance import Indel

from grounding.runs.drafts import Draft
from review.decisions.rulings import reworded
from review.decisions.work import Part, Work

# A shorter claim, such as "Yes.", may turn up anywhere by chance.
SHORTEST_ANCHOR = 5


def with_draft(work: Work, draft: Draft) -> Work:
    parts = (reworded(part, draft.values[part.field]) if part.field is not None else part for part in work.parts)
    return rewritten(Work(tuple(parts), draft.citations), draft.answer)


def rewritten(work: Work, answer: str) -> Work:
    if answer == work.answer:
        return work
    parts = [part for part in work.parts if part.in_answer]
    is_original = answer == "".join(part.was for part in parts)
    texts = iter([part.was for part in parts] if is_original else _shared_out(parts, answer))
    return replace(work, parts=tuple(reworded(part, next(texts)) if part.in_answer else part for part in work.parts))


def _shared_out(parts: list[Part], answer: str) -> list[str]:
    """Claims that are still there word for word are anchors. What lies between two goes to the parts between them."""
    texts: list[str] = []
    position = 0
    for index, part in enumerate(parts):
        anchors = (words for words in (part.text, part.was) if part.kind == "claim" and len(words) >= SHORTEST_ANCHOR)
        for words in anchors:
            if (found := answer.find(words, position)) >= 0:
                texts += [*_aligned(parts[len(texts) : index], answer[position:found]), words]
                position = found + len(words)
                break
    return texts + _aligned(parts[len(texts) :], answer[position:])


def _aligned(parts: list[Part], text: str) -> list[str]:
    """Cut the text where a comparison puts the edges of these parts. New words at an edge go to the claim."""
    blocks = Indel.opcodes("".join(part.text for part in parts), text).as_matching_blocks()
    cuts = [0]
    for part, edge in zip(parts[:-1], accumulate(len(part.text) for part in parts), strict=False):
        if part.kind == "claim":
            cut = next((b.b + max(edge - b.a, 0) for b in blocks if b.a + b.size > edge), len(text))
        else:
            cut = max((b.b + min(edge - b.a, b.size) for b in blocks if b.size and b.a < edge), default=0)
        cuts.append(max(cut, cuts[-1]))
    return [text[start:end] for start, end in pairwise([*cuts, len(text)])]
