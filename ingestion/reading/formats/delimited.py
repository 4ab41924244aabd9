"""CSV and its kin: tables saved as lines of values."""

import csv
import io
import re

from ingestion.reading import limits
from ingestion.reading.blocks import Content, GridCell, Prose, Run, flattened
from ingestion.reading.formats.sheets import sheet_blocks
from ingestion.reading.messages import refusal

_DELIMITERS = "\t;|,"  # a comma last: where another divides as well, commas are decimal or thousands marks
_DECLARED = re.compile(r'"?sep=(.)"?\n')  # Excel's own first line
_SAMPLE = 20_000
_PROSE = re.compile(r"[,;] |[。.:：;；]$", re.M)

csv.field_size_limit(limits.CHARACTERS)


def read_delimited(text: str) -> Content:
    declared = _DECLARED.match(text)
    text = text[declared.end() :] if declared else text
    try:
        rows = _rows(text, declared[1] if declared else _delimiter(text), strict=True)
    except csv.Error as error:
        raise refusal("damaged", format="CSV") from error
    cells = [
        GridCell(number, column, [Prose([Run(" ".join(value.split()))])])
        for number, row in enumerate(rows)
        for column, value in enumerate(row)
        if value.strip()
    ]
    content = Content(sheet_blocks(cells))
    _doubt_overfull_rows(cells)
    return content


def is_delimited(text: str) -> bool:
    """Whether a text file is a table: three or more lines of as many values each, and no sentences."""
    sample = text[:_SAMPLE]
    widths = [len(row) for row in _rows(sample, _delimiter(sample))[: -1 if sample != text else None] if row]
    return "|" not in sample and len(widths) >= 3 and min(widths) == max(widths) >= 3 and not _PROSE.search(sample)


def _rows(text: str, delimiter: str, strict: bool = False) -> list[list[str]]:
    return list(csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=strict))


def _delimiter(text: str) -> str:
    """The one that divides most lines. `csv.Sniffer` gives up on a title above the header."""
    return max(_DELIMITERS, key=lambda each: sum(len(row) > 1 for row in _rows(text[:_SAMPLE], each)))


def _has_figure(cell: GridCell) -> bool:
    return any(run.text[0].isdecimal() for run in flattened(cell.blocks))


def _doubt_overfull_rows(cells: list[GridCell]) -> None:
    """More values than the header has names: an unquoted 12,300 was cut in two, and no value's column is sure."""
    widths = {cell.row: cell.column + 1 for cell in cells}
    named = {cell.row for cell in cells} - {cell.row for cell in cells if _has_figure(cell)}
    header = max((widths[row] for row in named), default=0)  # the widest row of words
    for cell in cells:
        if widths[cell.row] > header > 1:
            cell.blocks = [Prose([Run(block.text, ("doubtful",))]) for block in cell.blocks if isinstance(block, Prose)]
