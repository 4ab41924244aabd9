"""Finds the runs of a Word file that show some words of its reading."""

import copy
from collections.abc import Iterator
from itertools import count
from typing import Any, NamedTuple, TypeAlias

from docx.oxml.ns import qn

Element: TypeAlias = Any  # python-docx's own subclasses of lxml's element
Span = tuple[int, int]

_NOT_SHOWN = frozenset(
    {qn("w:del"), qn("w:moveFrom"), "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"}
)
_NOTE_REFERENCES = {qn("w:footnoteReference"): "footnote", qn("w:endnoteReference"): "endnote"}
_CONTEXTS = (60, 20, 6, 2, 0)  # characters on each side; numbering and symbols are in the reading and in no run


class Character(NamedTuple):
    run: Element
    offset: int | None  # in the run's text; None in a note or a text box, where Word allows no comment


class ShownText:
    """The file's text without spaces, each character with its place."""

    def __init__(self, body: Element, notes: dict[tuple[str, str], Element], reading: str) -> None:
        placed = [each for each in _characters(body, notes) if not each[0].isspace()]
        self.text, self.places = "".join(character for character, _ in placed), [place for _, place in placed]
        self.reading, self.tight_reading = reading, _tight(reading)

    def find(self, span: Span) -> tuple[Character, Character] | None:
        """The first and last character. Words that occur twice are told apart by their turn."""
        start, end = (len(_tight(self.reading[:at])) for at in span)
        for reach in _CONTEXTS:
            before = min(reach, start)
            wanted = self.tight_reading[start - before : end + reach]
            read, shown = list(_occurrences(wanted, self.tight_reading)), list(_occurrences(wanted, self.text))
            if shown and (len(read) == len(shown) or not reach):
                at = shown[min(read.index(start - before), len(shown) - 1)] + before
                return self.places[at], self.places[at + end - start - 1]
        return None

    def find_near(self, span: Span) -> tuple[Character, Character]:
        """For words that no run holds, such as an equation: the nearest characters that one does."""
        starts = (at for step in range(1, _CONTEXTS[0]) for at in (span[0] - 4 * step, span[1] + 4 * (step - 1)))
        near = (self.find((at, at + 4)) for at in starts if at >= 0 and self.reading[at : at + 4].strip())
        return self.find(span) or next(filter(None, near), (self.places[0], self.places[0]))


def _tight(text: str) -> str:
    return "".join(text.split())


def _occurrences(wanted: str, text: str) -> Iterator[int]:
    at = text.find(wanted)
    while at >= 0:
        yield at
        at = text.find(wanted, at + 1)


def _runs(parent: Element) -> Iterator[Element]:
    for child in parent:
        if child.tag == qn("w:r"):
            yield child
        elif child.tag not in _NOT_SHOWN:
            yield from _runs(child)


def _text(run: Element) -> str:
    return "".join(part.text or "" for part in run.findall(qn("w:t")))


def _characters(body: Element, notes: dict[tuple[str, str], Element]) -> Iterator[tuple[str, Character]]:
    """In the reader's order: a paragraph, and then its notes and text boxes."""
    asides: list[tuple[str, Character]] = []
    paragraph = None
    for run in _runs(body):
        if (own := next(run.iterancestors(qn("w:p")), None)) is not paragraph:
            yield from asides
            paragraph, asides = own, []
        yield from ((character, Character(run, at)) for at, character in enumerate(_text(run)))
        cited = (notes.get((_NOTE_REFERENCES.get(part.tag, ""), part.get(qn("w:id")))) for part in run)
        for holder in (run, *(note for note in cited if note is not None)):
            asides += [(character, Character(run, None)) for inner in _runs(holder) for character in _text(inner)]
    yield from asides


class Splitter:
    """Cuts runs in two, so that a comment can begin or end inside one. Both halves keep its formatting."""

    def __init__(self, body: Element) -> None:
        taken = (int(each) for each in body.xpath(".//@w:id") if each.isdecimal())
        self.ids = count(max(taken, default=0) + 1)
        self.pieces: dict[Element, dict[int, Element]] = {}  # of each run, by where they begin in it

    def runs_between(self, first: Character, last: Character) -> list[Element]:
        """The first and the last."""
        if first.offset is None or last.offset is None:
            return [self.pieces.get(first.run, {0: first.run})[0]]
        opening = self._piece_from(first.run, first.offset)
        self._piece_from(last.run, last.offset + 1)
        pieces = self.pieces[last.run]
        return [opening, pieces[max(start for start in pieces if start <= last.offset)]]

    def _piece_from(self, run: Element, offset: int) -> Element:
        pieces = self.pieces.setdefault(run, {0: run})
        start = max(each for each in pieces if each <= offset)
        if 0 < offset - start < len(_text(pieces[start])):
            pieces[offset] = self._split(pieces[start], offset - start)
        return pieces.get(offset)

    def _split(self, run: Element, offset: int) -> Element:
        second = run.makeelement(run.tag, run.attrib)
        if (properties := run.find(qn("w:rPr"))) is not None:
            second.append(copy.deepcopy(properties))
            for change in second.iter(qn("w:rPrChange")):
                change.set(qn("w:id"), str(next(self.ids)))
        for part in run.findall(qn("w:t")):
            text = part.text or ""
            if offset < len(text):
                part.set(qn("xml:space"), "preserve")
                rest = copy.deepcopy(part)
                part.text, rest.text = text[:offset], text[offset:]
                second.extend([rest, *part.itersiblings()])
                break
            offset -= len(text)
        run.addnext(second)
        return second
