"""An admin's fixes to a reading. They make a new reading and leave the old one as it was."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from core.bilingual import Bilingual
from core.characters import storable
from ingestion.reading import boxes
from ingestion.reading.assembly import with_review_warnings
from ingestion.reading.structure.cutting import cut
from ingestion.reading.types import Cell, Chunk, Cue, CueKind, Mark, Page, Reading, Row


@dataclass(frozen=True, slots=True)
class Replace:
    """Put `text` in place of a span. What an admin types is confirmed by being typed."""

    start: int
    end: int
    text: str


@dataclass(frozen=True, slots=True)
class Confirm:
    """The doubtful readings and revisions in the span are right."""

    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Split:
    position: int


@dataclass(frozen=True, slots=True)
class Join:
    """The chunk at `position` is the rest of the one before it."""

    position: int


@dataclass(frozen=True, slots=True)
class SetArticle:
    """The chunk at `position` does, or does not, open an article."""

    position: int
    is_article: bool


Edit = Replace | Confirm | Split | Join | SetArticle

_OUTSIDE = Bilingual("修改的位置不在正文范围内。", "The edit lies outside the text.")
_OVERLAP = Bilingual("两处修改的范围重叠。", "Two replacements overlap.")
_IN_TABLE = Bilingual(
    "表格的行不能拆分或合并，替换须在一个单元格内。",
    "A table's row cannot be split or joined, and a replacement must stay within one cell.",
)
_FIRST = Bilingual("第一段之前没有可合并的内容。", "There is nothing before the first paragraph to join it to.")
_NO_TEXT = Bilingual("修改后正文为空。", "The edit would leave no text.")
_CUTS = frozenset({"split", "join", "article", "not_article", "contents", "heading"})


class InvalidEditError(ValueError):
    def __init__(self, message: Bilingual) -> None:
        super().__init__(message.en)
        self.message = message


def revise(reading: Reading, edits: Sequence[Edit]) -> Reading:
    """Every edit's offsets are in `reading` as given."""
    rows = _rows(reading)
    cues, marks = list(reading.cues), list(reading.marks)
    replacements = []
    for edit in edits:
        if isinstance(edit, Replace | Confirm):
            if not 0 <= edit.start <= edit.end <= len(reading.text):
                raise InvalidEditError(_OUTSIDE)
            marks = list(_confirmed(marks, edit.start, edit.end))
            replacements += [_trimmed(edit, reading.text, rows)] if isinstance(edit, Replace) else []
        else:
            cues = _recut(reading, cues, edit)
    replacements.sort(key=lambda edit: (edit.start, edit.end))
    if any(before.end > after.start for before, after in pairwise(replacements)):
        raise InvalidEditError(_OVERLAP)
    revised = replace(reading, cues=tuple(cues), marks=tuple(marks))
    for replacement in reversed(replacements):
        revised, rows = _replaced(revised, rows, replacement)
    if not revised.text.strip():
        raise InvalidEditError(_NO_TEXT)
    recut = cut(revised.text, revised.format, revised.cues, rows, revised.pages)
    return with_review_warnings(replace(recut, marks=revised.marks, warnings=revised.warnings, boxes=revised.boxes))


def _rows(reading: Reading) -> list[Row]:
    rows = []
    for chunk in reading.chunks:
        if chunk.cells:
            header = None if chunk.lead_in is None else reading.chunks[chunk.lead_in]
            rows.append(Row(chunk.start, chunk.end, chunk.cells, header.start if header and header.cells else None))
    return rows


def _confirmed(marks: list[Mark], start: int, end: int) -> Iterator[Mark]:
    for mark in marks:
        if mark.kind == "ocr" or mark.end <= start or mark.start >= end or start == end:
            yield mark
        else:
            yield from (part for part in (replace(mark, end=start), replace(mark, start=end)) if part.start < part.end)


def _trimmed(edit: Replace, text: str, rows: list[Row]) -> Replace:
    """Only what differs is replaced, so that a retyped paragraph or row keeps its boxes and cells."""
    old, new = text[edit.start : edit.end], storable(edit.text.replace("\r\n", "\n"))
    same = _shared_length(old, new)
    tail = _shared_length(old[same:][::-1], new[same:][::-1])
    edit = Replace(edit.start + same, edit.end - tail, new[same : len(new) - tail])
    for row in rows:
        touches = edit.start < row.end and edit.end > row.start
        covers = edit.start <= row.start and edit.end >= row.end and not edit.text.strip()
        if touches and not covers and not any(cell.start <= edit.start and edit.end <= cell.end for cell in row.cells):
            raise InvalidEditError(_IN_TABLE)
    return edit


def _shared_length(old: str, new: str) -> int:
    differences = (at for at, (before, after) in enumerate(zip(old, new, strict=False)) if before != after)
    return next(differences, min(len(old), len(new)))


def _recut(reading: Reading, cues: list[Cue], edit: Split | Join | SetArticle) -> list[Cue]:
    index, chunk = _chunk_at(reading, edit.position)
    position = chunk.start
    kind: CueKind
    if isinstance(edit, Split):
        kind, position = "split", chunk.end - len(reading.text[edit.position : chunk.end].lstrip())
    elif isinstance(edit, Join):
        if not index:
            raise InvalidEditError(_FIRST)
        kind = "join"
    else:
        kind = "article" if edit.is_article else "not_article"
    if chunk.cells or (kind == "join" and reading.chunks[index - 1].cells):
        raise InvalidEditError(_IN_TABLE)
    kept = [cue for cue in cues if cue.start != position or cue.kind not in _CUTS]
    return [*kept, Cue(position, kind), *([Cue(position, "split")] if kind == "not_article" else [])]


def _chunk_at(reading: Reading, position: int) -> tuple[int, Chunk]:
    for index, chunk in enumerate(reading.chunks):
        if 0 <= position < chunk.end:
            return index, chunk
    raise InvalidEditError(_OUTSIDE)


def _replaced(reading: Reading, rows: list[Row], edit: Replace) -> tuple[Reading, list[Row]]:
    new_end = edit.start + len(edit.text)

    def opening(position: int) -> int:
        """Where a span that began here now begins. Text inserted at its edge falls inside it."""
        return position if position <= edit.start else max(new_end, position + new_end - edit.end)

    def closing(position: int) -> int:
        return (
            position
            if position < edit.start or position == edit.start < edit.end
            else opening(max(position, edit.end) + 1) - 1
        )

    text = reading.text[: edit.start] + edit.text + reading.text[edit.end :]
    starts = [opening(page.start) for page in reading.pages]
    revised = replace(
        reading,
        text=text,
        cues=tuple(
            replace(cue, start=opening(cue.start)) for cue in reading.cues if not edit.start < cue.start < edit.end
        ),
        marks=tuple(
            moved
            for mark in reading.marks
            if (moved := Mark(opening(mark.start), closing(mark.end), mark.kind)).start < moved.end
        ),
        pages=tuple(
            Page(page.number, start, end)
            for page, start, end in zip(reading.pages, starts, [*starts[1:], len(text)], strict=False)
        ),
        boxes=boxes.spliced(reading.boxes, edit.start, edit.end, len(edit.text)),
    )
    moved_rows = [
        Row(
            opening(row.start),
            closing(row.end),
            tuple(Cell(opening(cell.start), closing(cell.end), cell.column) for cell in row.cells),
            None if row.header is None else opening(row.header),
        )
        for row in rows
    ]
    return revised, _renamed([row for row in moved_rows if text[row.start : row.end].strip()], rows, reading.text, edit)


def _renamed(rows: list[Row], before: list[Row], text: str, edit: Replace) -> list[Row]:
    """A corrected header cell corrects the name of its column."""
    for header in before:
        for cell in header.cells:
            if cell.start <= edit.start and edit.end <= cell.end and cell.start < cell.end:
                old = text[cell.start : cell.end]
                new = text[cell.start : edit.start] + edit.text + text[edit.end : cell.end]
                return [_with_column(row, old, new) if row.header == header.start else row for row in rows]
    return rows


def _with_column(row: Row, old: str, new: str) -> Row:
    def renamed(column: str) -> str:
        return " / ".join(new if tier == old else tier for tier in column.split(" / "))

    return replace(row, cells=tuple(replace(cell, column=renamed(cell.column)) for cell in row.cells))
