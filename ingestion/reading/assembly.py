"""Writes a file's content out as one text, keeping track of pages, marks, cells and boxes."""

from dataclasses import replace
from itertools import pairwise

from core.characters import storable
from ingestion.reading import boxes, limits
from ingestion.reading.blanks import without_blanks
from ingestion.reading.blocks import Content, Prose, Run, stripped
from ingestion.reading.messages import refusal, warning
from ingestion.reading.structure.cutting import cut
from ingestion.reading.structure.labels import article_number
from ingestion.reading.tables import TableRow, laid_out
from ingestion.reading.types import Cell, Cue, Mark, MarkKind, Page, Reading, ReadingWarning, Row

_DERIVED_WARNINGS = frozenset({"doubtful", "revised", "article_gap"})
_MOST_GAPS = 20


def assemble(content: Content, format: str) -> Reading:
    writer = _Writer(paged=content.page_count > 0)
    for part in laid_out(content.blocks):
        if isinstance(part, Prose):
            writer.write_prose(part)
        else:
            writer.write_row(part)
    reading = cut(storable("".join(writer.parts)), format, writer.cues, writer.rows, writer.pages(content.page_count))
    return replace(
        reading,
        marks=tuple(sorted(writer.marks, key=lambda mark: mark.start)),
        warnings=tuple(dict.fromkeys(content.warnings)),
        boxes=boxes.pack(bytes(writer.boxes)) if writer.paged else b"",
    )


def with_review_warnings(reading: Reading) -> Reading:
    """Bring up to date the warnings that follow from the marks and the cut."""
    warnings = [found for found in reading.warnings if found.code not in _DERIVED_WARNINGS]
    for kind in ("doubtful", "revised"):
        if count := sum(mark.kind == kind for mark in reading.marks):
            warnings.append(warning(kind, count=count))
    return replace(reading, warnings=(*warnings, *_gaps(reading)[:_MOST_GAPS]))


def _gaps(reading: Reading) -> list[ReadingWarning]:
    openings = {chunk.provision: chunk for chunk in reversed(reading.chunks)}
    articles = [chunk for _, chunk in sorted(openings.items()) if (chunk.article or "").startswith("第")]
    gaps = []
    for before, after in pairwise(articles):
        earlier, later = article_number(before.article or ""), article_number(after.article or "")
        if earlier and later and not later.follows(earlier) and later.parts[-1] != 1:
            gaps.append(warning("article_gap", after.page, before=before.article, after=after.article))
    return gaps


class _Writer:
    def __init__(self, paged: bool) -> None:
        self.paged = paged
        self.parts: list[str] = []
        self.length = 0
        self.boxes = bytearray()
        self.cues: list[Cue] = []
        self.rows: list[Row] = []
        self.marks: list[Mark] = []
        self.latest_mark: dict[MarkKind, int] = {}
        self.page_starts: dict[int, int] = {}
        self.page = 0
        self.header: int | None = None

    def write_prose(self, prose: Prose) -> None:
        if runs := stripped(without_blanks(prose.runs)):
            start = self._new_line()
            if prose.cue:
                self.cues.append(Cue(start, prose.cue, prose.level))
            self._write(runs)

    def write_row(self, row: TableRow) -> None:
        start = self._new_line()
        cells = []
        for index, (runs, column) in enumerate(row.cells):
            if index:
                self._write([Run("|" if self.length == start else " |")])
                self._write([Run(" ")] if runs else [])
            opening = self.length
            self._write(without_blanks(runs))
            cells.append(Cell(opening, self.length, storable(column)))
        self.rows.append(Row(start, self.length, tuple(cells), self.header if row.has_header else None))
        if row.is_header:
            self.header = start

    def pages(self, count: int) -> list[Page]:
        pages, end = [], self.length
        for number in range(count, 0, -1):
            pages.append(Page(number, self.page_starts.get(number, end), end))
            end = pages[-1].start
        return pages[::-1]

    def _new_line(self) -> int:
        if self.length:
            self._write([Run("\n")])
        return self.length

    def _write(self, runs: list[Run]) -> None:
        for run in runs:
            if run.page > self.page:
                self.page = run.page
                self.page_starts[run.page] = self._line_or_run_start() if self.page_starts else 0
            for kind in run.marks:
                self._mark(kind, self.length, self.length + len(run.text))
            if self.paged:
                self.boxes += run.boxes or bytes(boxes.RECORD_SIZE * len(run.text))
            self.parts.append(run.text)
            self.length += len(run.text)
        if self.length > limits.CHARACTERS:
            raise refusal("too_long", limit=limits.CHARACTERS)

    def _line_or_run_start(self) -> int:
        """A row that opens a page with empty cells still starts on that page."""
        start = self.length
        for part in reversed(self.parts[-2 * limits.TABLE_COLUMNS :]):
            if part.strip(" |"):
                return start if part == "\n" else self.length
            start -= len(part)
        return start

    def _mark(self, kind: MarkKind, start: int, end: int) -> None:
        index = self.latest_mark.get(kind)
        bridged = 3 if kind == "ocr" else 0  # line breaks and the bars between cells
        if index is not None and start - self.marks[index].end <= bridged:
            self.marks[index] = replace(self.marks[index], end=end)
        elif start < end:
            self.latest_mark[kind] = len(self.marks)
            self.marks.append(Mark(start, end, kind))
