"""Tables typed as text: one row a line, with a bar between cells."""

import re

from ingestion.reading.structure.labels import Label, cell_label
from ingestion.reading.structure.vocabulary import SENTENCE_END
from ingestion.reading.types import Cell, Row

_PIPE_TABLE = re.compile(r"(?:^[^\n|]*\|[^\n]*(?:\n|$)){2,}", re.M)
_RULE = re.compile(r"[\s|:-]*")
_SENTENCE = re.compile(r"(?:。|[a-z]{3}\.)[\s|]*$")
_CELL = re.compile(r"[^|]+")


def pipe_rows(text: str) -> list[Row]:
    """The rows of tables typed with bars, as in Markdown."""
    rows: list[Row] = []
    for table in _PIPE_TABLE.finditer(text) if "|" in text else ():
        header: Row | None = None
        start = table.start()
        for line in table[0].split("\n"):
            if not _RULE.fullmatch(line):
                rows.append(_pipe_row(text, start, line, header))
                # Under a first row that is a sentence, the others are more of the same.
                header = header or (None if _SENTENCE.search(line) else rows[-1])
            start += len(line) + 1
    return rows


def clause_label(text: str, row: Row) -> Label | None:
    """A row opens a clause if it has the clause's number first, and sentences in one other cell."""
    cells = [cell for cell in row.cells if cell.start < cell.end]
    sentences = [cell for cell in cells[1:] if SENTENCE_END.search(text, max(cell.start, cell.end - 12), cell.end)]
    label = cell_label(text, cells[0].start, cells[0].end) if len(sentences) == 1 else None
    return label if label and label.end >= cells[0].end - 1 and (label.rank or label.style == "1.1") else None


def _pipe_row(text: str, offset: int, line: str, header: Row | None) -> Row:
    start, end = offset + len(line) - len(line.lstrip()), offset + len(line.rstrip())
    names = [text[cell.start : cell.end] for cell in header.cells] if header else []
    cells = []
    for column, match in enumerate(_CELL.finditer(text, start, end)):
        left = match.end() - len(match[0].lstrip())
        cells.append(Cell(left, left + len(match[0].strip()), names[column] if column < len(names) else ""))
    return Row(start, end, tuple(cells), header.start if header else None)
