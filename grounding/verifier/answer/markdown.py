"""Reads an answer's Markdown into lines of visible text, each character with its offset."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Literal

from markdown_it import MarkdownIt
from markdown_it.token import Token

Kind = Literal["text", "heading", "header", "row"]

_LINE = re.compile(r"([^\r\n]*+)(?:\r\n?|\n|\Z)")
_DEEPEST_NESTING = 12
_INLINE_MARKS = "*_`\\"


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
    """`lines` has the text, and `emphasis` the offsets of inline marks. What is in neither was left by the blocks.

    Each fence in `tokens`, and each child of an inline token, has in `meta["positions"]` the offset of each character
    of its content, as far as it could be located. Text that cannot be located is left out, and so is held.
    """

    def __init__(self, answer: str, start: int = 0) -> None:
        self.answer = answer
        self.tokens = markdown_parser().parse(answer[start:])
        self.lines: list[Line] = []
        self.emphasis: set[int] = set()
        self._rows = [match.span(1) for match in _LINE.finditer(answer, start)]
        self._open: list[Token] = []
        self._cursor = start
        self._opens_item = False
        for token in self.tokens:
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
            self._add_text(token, token.map[0] + 1)
        elif token.type == "inline" and self._depth("tr_open"):
            self._add_cell(token, token.map[0])
        elif token.type == "inline" and self._depth("heading_open"):
            self._add_heading(token, token.map[0])
        elif token.type == "inline":
            self._add_text(token, token.map[0])

    def _depth(self, kind: str) -> int:
        return sum(token.type == kind for token in self._open)

    def _add_cell(self, token: Token, row: int) -> None:
        typed = self._find(token.content.replace("|", "\\|"), self._cursor, self._rows[row][1])
        self._cursor = typed.stop if typed else self._cursor
        self.lines[-1].cells.append(self._shown(token, typed))

    def _add_heading(self, token: Token, row: int) -> None:
        start, end = self._rows[row]
        marks = self._open[-1].markup
        typed = self._find(token.content, self.answer.find(marks, start, end) + len(marks), end)
        self.lines.append(Line("heading", self._shown(token, typed), level=len(marks)))
        self._opens_item = False

    def _add_text(self, token: Token, first_row: int) -> None:
        typed = [
            self._find(text.strip(), *self._rows[first_row + index], is_last=True)
            for index, text in enumerate(token.content.split("\n"))
            if text.strip()
        ]
        shown = set(self._shown(token, [at for line in typed for at in line]))
        depth, is_quoted = self._depth("list_item_open"), bool(self._depth("blockquote_open"))
        for index, line in enumerate(typed):
            positions = [at for at in line if at in shown]
            self.lines.append(Line("text", positions, [], depth, self._opens_item, is_quoted, index > 0))
            self._opens_item = False

    def _find(self, text: str, start: int, end: int, *, is_last: bool = False) -> range:
        at = self.answer.rfind(text, start, end) if is_last else self.answer.find(text, start, end)
        return range(at, at + len(text)) if at >= 0 else range(0)

    def _shown(self, token: Token, typed: Sequence[int]) -> list[int]:
        """Walks the typed characters beside those that the parser shows. The difference is inline marks."""
        index = 0
        hidden: list[int] = []
        for child in [token] if token.children is None else token.children:
            positions = child.meta["positions"] = []
            for character in child.content:
                while index < len(typed) and self.answer[typed[index]] != character and not character.isspace():
                    hidden.append(typed[index])
                    index += 1
                if index < len(typed):
                    positions.append(typed[index])
                    index += self.answer[typed[index]] == character
        marks = {at for at in (*hidden, *typed[index:]) if self.answer[at] in _INLINE_MARKS}
        self.emphasis |= marks
        return [at for at in typed if at not in marks]
