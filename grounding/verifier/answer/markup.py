"""Sorts the characters that are not words: inert markup from a closed list, and what must be held."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import groupby

from grounding.verifier.answer.claims import Span
from grounding.verifier.answer.markdown import Layout
from grounding.verifier.language.wordlists import patterns

_BLOCK, _INERT, _HELD, _SYMBOL = patterns("markup", "block_markup", "inert_markup", "held_markup", "plain_symbol")
_ROW = re.compile(r"[^\r\n]+")
_NUMBER = re.compile(r"(?<![\d\[【:,#^])(\d\d?)[.．)）、]")
_ACCENTS = range(0x300, 0x330)  # the marks after these strike letters out
_BLANK_LETTERS = "\u115f\u1160\u3164\uffa0"


def offsets(spans: Iterable[Span]) -> set[int]:
    return {at for span in spans for at in range(*span)}


def spans_of(positions: Iterable[int]) -> list[Span]:
    """Runs of offsets in a row."""
    runs = (list(run) for _, run in groupby(enumerate(sorted(positions)), lambda pair: pair[1] - pair[0]))
    return [(run[0][1], run[-1][1] + 1) for run in runs]


def inline_markup(layout: Layout, start: int) -> set[int]:
    return layout.emphasis | offsets(match.span() for match in _INERT.finditer(layout.answer, start))


def block_markup(layout: Layout, start: int) -> set[int]:
    """What the parser took for structure, where it is nothing else. It also drops surplus cells and a fence's label."""
    text = {at for line in layout.lines for part in (line.positions, *line.cells) for at in part} | layout.emphasis
    return {
        row.start() + at
        for row in _ROW.finditer(layout.answer, start)
        for match in _BLOCK.finditer(row[0])
        for at in range(*match.span())
        if row.start() + at not in text
    }


def held_markup(answer: str, start: int, inert: set[int]) -> set[int]:
    """Characters by which a reader may see something other than what was checked."""
    held = offsets(match.span() for match in _HELD.finditer(answer, start))
    strange = {character for character in set(answer[start:]) if not _is_plain(character)}
    held |= {at for at in range(start, len(answer)) if answer[at] in strange and at not in inert}
    return held | offsets(_between_digits(answer, inert))


def stray_numbers(answer: str, markup: set[int]) -> set[int]:
    """A list's number of two digits that follows no number before it, as the 30 of "30) days" does."""
    numbers = [match for match in _NUMBER.finditer(answer) if match.start(1) in markup]
    used = {int(match[1]) for match in numbers}
    return offsets(match.span(1) for match in numbers if len(match[1]) > 1 and int(match[1]) - 1 not in used)


def _is_plain(character: str) -> bool:
    category = unicodedata.category(character)
    if unicodedata.bidirectional(character) in ("R", "AL", "AN") or character in _BLANK_LETTERS:
        return False
    if category[0] in "LNP" or category in ("Zs", "Sc"):
        return True
    return character in "\t\r\n" or ord(character) in _ACCENTS or bool(_SYMBOL.match(character))


def _between_digits(answer: str, inert: set[int]) -> Iterator[Span]:
    """3*5*2 is a product as typed, and 352 once rendered."""
    for start, end in spans_of(inert):
        if answer[start - 1 : start].isdigit() and answer[end : end + 1].isdigit():
            yield start, end
