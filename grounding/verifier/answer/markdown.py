"""Reads an answer's Markdown into lines of visible text, each character with its offset."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import Literal

from markdown_it import MarkdownIt
from markdown_it.token import Token

Kind = Literal["text", "heading", "header", "row"]

_LINE = re.compile(r"([^\r\n]*+)(?:\r\n?|\n|\Z)")
_DEEPEST_NESTING = 12


@cache
def markdown_parser() -> MarkdownIt:
    """The dialect in which answers are both checked and shown. It hides no text: tags and links stay as typed."""
    parser = MarkdownIt("commonmark", {"breaks": True, "html": False, "maxNesting": _DEEPEST_NESTING})
    hiding = ["link", "image", "autolink", "reference", "entity", "html_block", "html_inline"]
    return parser.enable("table").disable([*hiding, "code", "lheading"])


@dataclass(slots=True)
class Line:
    kind: Kind
    positions: list[int] = field(default_factory=list)  # of the visible characters
    cells: list[list[int]] = field(default_factory=list)
    level: int = 0  # a heading's rank, or how many lists the line is in
    is_item: bool = False
    is_quoted: bool = False
    continues: bool = False  # it follows another line of the same paragraph


class Layout:
    """`lines` has the text. `emphasis` has the offsets of inline marks; what is in neither was left by the blocks."""

    def __init__(self, answer: str, start: int = 0) -> None:
        self.answer = answer
        self.lines: list[Line] = []
        self.emphasis: set[int] = set()
        self._rows = [match.span(1) for match in _LINE.finditer(answer, start)]
        self._open: list[Token] = []
        self._cursor = start
        self._opens_item = False
        for token in markdown_parser().parse(answer[start:]):
            self._read(token)

    def _read(self, token: Token) -> None:
        if token.nesting < 0:
            self._open.pop()
        elif token.nesting > 0:
            self._open.append(token)
            self._opens_item |= token.type == "list_item_open"
        if token.map is None:
            return
        if token.type == "tr_open":
            self._cursor = self._rows[token.map[0]][0]
            self.lines.append(Line("header" if self._depth("thead_open") else "row", is_item=True))
        elif token.type == "fence":
            self._add_text(token.content, token.map[0] + 1, is_literal=True)
        elif token.type == "inline" and self._depth("tr_open"):
            self._add_cell(token.content, token.map[0])
        elif token.type == "inline" and self._depth("heading_open"):
            self._add_heading(token.content, token.map[0])
        elif token.type == "inline":
            self._add_text(token.content, token.map[0])

    def _depth(self, kind: str) -> int:
        return sum(token.type == kind for token in self._open)

    def _add_cell(self, content: str, row: int) -> None:
        typed = content.replace("|", "\\|")
        at = self.answer.find(typed, self._cursor, self._rows[row][1])
        self._cursor = max(self._cursor, at + len(typed))
        self.lines[-1].cells.append(self._visible(at, len(typed)))

    def _add_heading(self, content: str, row: int) -> None:
        start, end = self._rows[row]
        marks = self._open[-1].markup
        at = self.answer.find(content, self.answer.find(marks, start, end) + len(marks), end)
        self.lines.append(Line("heading", self._visible(at, len(content)), level=len(marks)))
        self._opens_item = False

    def _add_text(self, content: str, first_row: int, *, is_literal: bool = False) -> None:
        depth, is_quoted = self._depth("list_item_open"), bool(self._depth("blockquote_open"))
        for index, text in enumerate(map(str.strip, content.split("\n"))):
            if text:
                at = self.answer.rfind(text, *self._rows[first_row + index])
                positions = list(range(at, at + len(text))) if is_literal and at >= 0 else self._visible(at, len(text))
                self.lines.append(Line("text", positions, [], depth, self._opens_item, is_quoted, index > 0))
                self._opens_item = False

    def _visible(self, at: int, length: int) -> list[int]:
        """Text that cannot be located is left out, and so is held as unaccounted for."""
        if at < 0:
            return []
        marks = {at + index for index in _inline_marks(self.answer[at : at + length])}
        self.emphasis |= marks
        return [position for position in range(at, at + length) if position not in marks]


def _inline_marks(text: str) -> Iterator[int]:
    """Where the characters are that the parser does not show: those of emphasis, code spans and escapes."""
    tokens = markdown_parser().parseInline(text)[0].children or []
    shown = "".join(token.content for token in tokens)
    index = 0
    for at, character in enumerate(text):
        if shown.startswith(character, index):
            index += 1
        elif character in "*_`\\ ":
            yield at
