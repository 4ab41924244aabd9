"""Comparing two readings article by article."""

import re
from collections import defaultdict
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from rapidfuzz import fuzz, process

from core.folding import fold
from ingestion.reading.types import Reading

# How alike, out of 100, two articles must be to be shown as one that was amended.
AMENDED = 55
AMENDED_UNDER_SAME_NUMBER = 35
# Past this many pairs, only articles with the same number are tried.
MOST_PAIRS = 4_000_000
CAPTION = re.compile(r".{1,20}[】\]:：]")

Kind = Literal["unchanged", "renumbered", "amended", "added", "removed"]


@dataclass(frozen=True, slots=True)
class Provision:
    """An article, or a paragraph that belongs to none."""

    article: str | None
    start: int
    end: int
    # Folded, and without the article's number.
    wording: str
    # What a paragraph outside any article stands under: the same words under 禁忌 and 适应症 are not the same.
    context: str


@dataclass(frozen=True, slots=True)
class Difference:
    kind: Kind
    old: Provision | None
    new: Provision | None


def provisions_of(reading: Reading) -> list[Provision]:
    provisions, caption = [], ""
    evidence = (chunk for chunk in reading.chunks if chunk.kind != "contents")
    for _, (first, *rest) in groupby(evidence, lambda chunk: chunk.provision):
        start, end = first.start, (rest or [first])[-1].end
        text = reading.text[start:end]
        wording, context = fold(text).text, ""
        if first.article:
            wording, caption = wording.removeprefix(fold(first.article).text).lstrip(), ""
        elif first.kind == "heading" or CAPTION.fullmatch(text):
            caption = "" if text == reading.title else wording
        elif first.lead_in is not None:
            lead_in = reading.chunks[first.lead_in]
            context = caption + fold(reading.text[lead_in.start : lead_in.end]).text
        else:
            context = caption
        provisions.append(Provision(first.article, start, end, wording, context))
    return provisions


def changed_spans(old: Reading, new: Reading) -> list[tuple[int, int]]:
    """The provisions of `old` that `new` does not say again: reworded, gone, or using a name defined otherwise."""
    new_text = fold(new.text).text
    if fold(old.text).text == new_text:
        return []
    kept = {(provision.context, provision.wording) for provision in provisions_of(new)}
    defined = {_definition(new, definition.start, definition.end) for definition in new.definitions}
    redefined = [
        fold(name).text
        for definition in old.definitions
        if _definition(old, definition.start, definition.end) not in defined
        for name in definition.names
    ]
    return [
        (provision.start, provision.end)
        for provision in provisions_of(old)
        if (provision.context, provision.wording) not in kept or any(name in provision.wording for name in redefined)
    ]


def _definition(reading: Reading, start: int, end: int) -> str:
    """A definition's words, without the number of an article that it opens."""
    opened = next((chunk.article for chunk in reading.chunks if chunk.start == start), None)
    return fold(reading.text[start:end]).text.removeprefix(fold(opened or "").text).lstrip()


def compare(old: Reading, new: Reading) -> list[Difference]:
    """Every provision of both readings, in the new one's order. A removed one follows the one that it followed."""
    before, after = provisions_of(old), provisions_of(new)
    pairs = _identical(before, after)
    same = set(pairs)
    pairs |= _amended(before, after, pairs)
    placed: list[tuple[tuple[int, int], Difference]] = []
    position = -1
    for index, provision in enumerate(before):
        if index not in pairs:
            placed.append(((position, 1), Difference("removed", provision, None)))
            continue
        position = pairs[index]
        kind: Kind = "amended"
        if index in same:
            kind = "unchanged" if provision.article == after[position].article else "renumbered"
        placed.append(((position, 0), Difference(kind, provision, after[position])))
    for index in set(range(len(after))) - set(pairs.values()):
        placed.append(((index, 0), Difference("added", None, after[index])))
    return [difference for _, difference in sorted(placed, key=lambda entry: entry[0])]


def _identical(before: list[Provision], after: list[Provision]) -> dict[int, int]:
    """Pair equal wording, first where the number is also equal."""
    pairs: dict[int, int] = {}
    for numbered in (True, False):
        free: dict[object, list[int]] = defaultdict(list)
        taken = set(pairs.values())
        for index, provision in reversed(list(enumerate(after))):
            if index not in taken:
                free[numbered and provision.article, provision.context, provision.wording].append(index)
        for index, provision in enumerate(before):
            if index not in pairs and (
                same := free[numbered and provision.article, provision.context, provision.wording]
            ):
                pairs[index] = same.pop()
    return pairs


def _amended(before: list[Provision], after: list[Provision], identical: dict[int, int]) -> dict[int, int]:
    """Pair what is left, the most alike first."""
    olds = [index for index in range(len(before)) if index not in identical]
    news = sorted(set(range(len(after))) - set(identical.values()))
    numbered = {after[index].article: index for index in news if after[index].article}
    candidates = []
    for old in olds:
        if (new := numbered.get(before[old].article)) is not None:
            score = fuzz.ratio(before[old].wording, after[new].wording, score_cutoff=AMENDED_UNDER_SAME_NUMBER)
            candidates.append((score, old, new))
    if len(olds) * len(news) <= MOST_PAIRS:
        wordings = {index: after[index].wording for index in news}
        for old in olds:
            alike = process.extract(before[old].wording, wordings, scorer=fuzz.ratio, score_cutoff=AMENDED)
            candidates += [(score, old, new) for _, score, new in alike]
    pairs: dict[int, int] = {}
    free = set(news)
    for score, old, new in sorted(candidates, key=lambda candidate: -candidate[0]):
        if score and old not in pairs and new in free:
            pairs[old] = new
            free.remove(new)
    return pairs
