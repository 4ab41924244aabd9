"""A document's lines in reading order, each knowing the column that it stands in."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from core.characters import plain
from ingestion.reading.pdf.columns import Column, in_columns
from ingestion.reading.pdf.geometry import Grid, Piece, Sheet, in_rows
from ingestion.reading.structure.languages import is_chinese
from ingestion.reading.structure.vocabulary import SENTENCE_END

NOTE_MARK = re.compile(r"[⁰¹²³⁴-⁹①-⑳*†]|\[\d+\]|\d{1,3}(?: |$|(?=[A-Z\u3400-\u9fff]))")


@dataclass(slots=True, eq=False)
class Measure:
    """The edges of a column of text."""

    left: float
    right: float
    page: int
    scanned: bool


class Line:
    def __init__(self, pieces: list[Piece], measure: Measure) -> None:
        self.pieces = pieces
        self.measure = measure
        self.is_note = False
        self.text = " ".join([piece.text for piece in pieces])
        self.main = max(pieces, key=lambda piece: len(piece.text))
        # What is left empty at its start and its end, in font sizes.
        self.indent = (pieces[0].left - measure.left) / self.main.size
        self.room = (measure.right - pieces[-1].right) / self.main.size
        self.ends_sentence = SENTENCE_END.search(plain(self.text[-12:])) is not None


def body_size(sheets: list[Sheet]) -> float:
    sizes: Counter[float] = Counter()
    for sheet in sheets:
        for piece in sheet.pieces:
            sizes[round(piece.size * 2) / 2] += len(piece.text)
    return max(sizes, key=sizes.__getitem__, default=10) or 10


def lines_of(sheets: list[Sheet], size: float) -> Iterator[Line | Grid]:
    margins = _usual_margins(sheets)
    translation: list[Line | Grid] = []  # held back, so that each language runs on from page to page
    for sheet in sheets:
        columns = in_columns([*sheet.pieces, *sheet.grids], size)
        translated = [right for left, right in pairwise(columns) if _is_translation(left, right)]
        if not translated:
            yield from translation
            translation = []
        for column in columns:
            measure = _measure(column, sheet, margins, size)
            rows = in_rows(item for item in column.items if isinstance(item, Piece))
            lines = [Line(row, measure) for row in rows]
            _mark_notes(lines, sheet, size)
            parts: list[Line | Grid] = [*lines, *(item for item in column.items if isinstance(item, Grid))]
            parts.sort(key=lambda part: part.top if isinstance(part, Grid) else part.main.top)
            if any(column is each for each in translated):
                translation += parts
            else:
                yield from parts
    yield from translation


def _is_translation(left: Column, right: Column) -> bool:
    if left.full_width or right.full_width or right.items[0].left < left.items[0].right:
        return False
    first, second = (" ".join(item.text for item in side.items if isinstance(item, Piece)) for side in (left, right))
    return is_chinese(first) != is_chinese(second)


def _usual_margins(sheets: list[Sheet]) -> dict[int, tuple[float, float]]:
    """By the width of the page, for pages whose own lines are too short to show them."""
    extents: dict[int, list[tuple[float, float]]] = {}
    for sheet in sheets:
        if sheet.pieces:
            extent = min(piece.left for piece in sheet.pieces), max(piece.right for piece in sheet.pieces)
            extents.setdefault(round(sheet.width / 20), []).append(extent)
    return {
        width: (
            sorted(left for left, _ in found)[len(found) // 4],
            sorted(right for _, right in found)[len(found) * 3 // 4],
        )
        for width, found in extents.items()
    }


def _measure(column: Column, sheet: Sheet, margins: dict[int, tuple[float, float]], size: float) -> Measure:
    pieces = [item for item in column.items if isinstance(item, Piece)] or column.items
    left = min(piece.left for piece in pieces)
    rights = sorted((piece.right for piece in pieces), reverse=True)
    # The margin is where several lines end: one line may stick out past it.
    right = next((edge for edge, third in zip(rights[:4], rights[2:], strict=False) if edge - third < size), None)
    if column.full_width and (usual := margins.get(round(sheet.width / 20))):
        left = usual[0] if left - usual[0] > 0 and right is None else left
        right = max(right or max(rights[0], usual[1]), min(usual[1], sheet.width - left) - 3 * size, sheet.width / 2)
    return Measure(left, right or rights[0], sheet.number, sheet.scanned)


def _mark_notes(lines: list[Line], sheet: Sheet, size: float) -> None:
    """Footnotes are small type at the foot of a column, under a short rule or opening with a mark."""
    start = len(lines)
    while start and lines[start - 1].main.size < 0.92 * size:
        start -= 1
    if sheet.scanned or start in (0, len(lines)) or lines[-1].main.bottom < 0.7 * sheet.height:
        return
    first, measure = lines[start], lines[start].measure
    ruled = any(
        lines[start - 1].main.bottom < rule.at < first.main.top
        and abs(rule.start - measure.left) < size
        and rule.end - rule.start < 0.6 * (measure.right - measure.left)
        for rule in sheet.horizontals
    )
    if ruled or opens_note(first):
        for line in lines[start:]:
            line.is_note = True


def opens_note(line: Line) -> bool:
    return NOTE_MARK.match(line.text) is not None
