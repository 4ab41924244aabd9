"""Reads the structure that chatbots write and Markdown does not know: other list marks, bold headings, wrapped text."""

import re
from collections.abc import Iterator
from dataclasses import replace

from grounding.verifier.answer.claims import text_at
from grounding.verifier.answer.markdown import Layout, Line
from grounding.verifier.language.wordlists import patterns
from grounding.verifier.thresholds import LONGEST_HEADING, WRAPPED_LINE

_ITEM, _INLINE_ITEM, _SECTION, _BREAK = patterns(
    "markup", "item_mark", "inline_item_mark", "section_number", "line_break"
)
_BOLD = re.compile(r"\*\*[^*]{1,40}\*\*[:：]?")
_STOPS = tuple("。.!！;；,，")
# Markdown's own headings rank from 1 to 6.
_NUMBERED_RANK, _BOLD_RANK = 7, 8


def text_lines(layout: Layout, inert: set[int], quoted: set[int]) -> list[Line]:
    """The lines without their markup. The list marks that it takes off are added to `inert`."""
    answer = layout.answer
    lines: list[Line] = []
    for line in (part for whole in layout.lines for part in _broken(answer, whole, inert)):
        line.positions = [at for at in line.positions if at not in inert]
        line.cells = [[at for at in cell if at not in inert] for cell in line.cells]
        if line.positions:
            _take_marks(answer, line, inert)
        if lines and _runs_on(answer, lines[-1], line, quoted):
            gap = range(lines[-1].positions[-1] + 1, line.positions[0])
            lines[-1].positions += [*[at for at in gap if answer[at] in "\r\n"][-1:], *line.positions]
        elif line.positions or any(line.cells):
            lines.append(line)
    return lines


def _broken(answer: str, line: Line, inert: set[int]) -> Iterator[Line]:
    """A <br> ends a line. In a cell it only parts the words."""
    for cell in line.cells:
        for match in _BREAK.finditer(text_at(answer, cell)):
            inert.update(cell[match.start() : match.end() - 1])
    start = 0
    for match in _BREAK.finditer(text_at(answer, line.positions)):
        inert.update(line.positions[slice(*match.span())])
        yield replace(line, positions=line.positions[start : match.start()])
        start = match.end()
    yield replace(line, positions=line.positions[start:])


def _take_marks(answer: str, line: Line, inert: set[int]) -> None:
    typed = text_at(answer, line.positions)
    text = typed.strip()
    positions = line.positions[len(typed) - len(typed.lstrip()) :][: len(text)]
    opening = _ITEM.match(text)
    inner = list(_INLINE_ITEM.finditer(text))
    # One such mark alone may be a figure: "Seats: 5. The rent is due monthly."
    marks = [*filter(None, [opening]), *(inner if len(inner) + bool(opening) > 1 else [])]
    inert.update(at for mark in marks for at in positions[slice(*mark.span())])
    line.positions = [at for at in positions if at not in inert]
    if line.kind == "heading" or not positions:
        return
    is_title = not (line.is_quoted or text.endswith(_STOPS)) and len(text) <= LONGEST_HEADING
    if is_title and _SECTION.match(text):
        line.kind, line.level, line.is_item = "heading", _NUMBERED_RANK, False
    elif is_title and not line.is_item and _is_bold(answer, positions):
        line.kind, line.level = "heading", _BOLD_RANK
    elif opening and not line.is_item:
        line.is_item, line.level = True, line.level + 1


def _is_bold(answer: str, positions: list[int]) -> bool:
    bold = _BOLD.match(answer, max(positions[0] - 2, 0))
    return bold is not None and bold.end() > positions[-1]


def _runs_on(answer: str, before: Line, line: Line, quoted: set[int]) -> bool:
    """Whether the break between two lines is inside a quotation, or only wraps a sentence."""
    if not (before.positions and line.positions) or "heading" in (before.kind, line.kind):
        return False
    if before.positions[-1] + 1 in quoted and line.positions[0] in quoted:
        return True
    last, following = answer[before.positions[-1]], text_at(answer, line.positions[:12])
    is_unfinished = last in ",，、" or (last.isalnum() and len(before.positions) >= WRAPPED_LINE)
    is_text = line.continues and not line.is_item and following[0].isalnum() and not re.search("[:：]", following)
    return is_unfinished and is_text
