"""Turns a grid into rows that can be cited alone: merged cells repeated, and each column named."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from core.characters import plain
from ingestion.reading import limits
from ingestion.reading.blocks import Block, GridCell, Prose, Run, Table, flattened
from ingestion.reading.clause_tables import as_clauses
from ingestion.reading.structure import vocabulary as words
from ingestion.reading.structure.labels import find_label

_LONGEST_REPEATED = 300
_LONGEST_HEADER = 60
_ROWS_COMPARED = 5
_FIGURE = re.compile(r"[^\w]*\d[\d\s,.:/%‰()年月日万亿元-]*")
_ROLE = re.compile(rf"{words.ROLES}|(?i:{words.ENGLISH_ROLES})")


@dataclass(slots=True)
class TableRow:
    cells: list[tuple[list[Run], str]]  # each cell's text, and the name of its column
    is_header: bool
    has_header: bool


@dataclass(slots=True)
class _Filled:
    cell: GridCell
    runs: list[Run]
    text: str


def laid_out(blocks: list[Block]) -> Iterator[Prose | TableRow]:
    for block in blocks:
        if isinstance(block, Prose):
            yield block
        elif (clauses := as_clauses(block)) is not None:
            yield from laid_out(clauses)
        elif _is_page_layout(block):
            yield from laid_out([inner for cell in block.cells for inner in cell.blocks])
        else:
            yield from _rows(block)


def _is_page_layout(table: Table) -> bool:
    """Web pages and some contracts use a table only to place whole provisions on the page."""
    filled = [cell for cell in table.cells if flattened(cell.blocks)]
    if len({cell.column for cell in filled}) <= 1 and len({cell.column for cell in table.cells}) <= 1:
        return True
    for cell in filled:
        texts = [plain(block.text[:40]).strip() for block in cell.blocks if isinstance(block, Prose)]
        labels = [find_label(text, 0, len(text)) for text in texts]
        if sum(bool(label and label.rank) for label in labels) >= 2 or len(texts) < len(cell.blocks):
            return True
    return False


def _rows(table: Table) -> Iterator[Prose | TableRow]:
    rows = _filled_rows(table)
    header: list[list[_Filled]] = []
    may_open = True
    for position, (number, row) in enumerate(rows):
        texts = [filled for filled in row if filled.text]
        if _is_numbered_paragraph(texts) and not (header and len(row) > 2):
            yield Prose([*texts[0].runs, Run(" "), *texts[1].runs])
            continue
        if len(row) == 1:
            yield from laid_out(row[0].cell.blocks) if row[0].cell.row == number else ()
            may_open = True
            continue
        below = [each for _, each in rows[position + 1 : position + 1 + _ROWS_COMPARED]]
        continues = bool(header) and header[-1] is rows[position - 1][1] and _refines(header[-1], row, below)
        reshaped = not header or _columns(row) != _columns(header[-1])
        opens = may_open and reshaped and bool(below) and _names_columns(row, below)
        opens = opens or _heads_more_figures(rows, position)
        declared = number < table.header_rows
        if continues or (declared and header):
            header.append(row)
        elif opens or declared:
            header = [row]
        elif may_open and reshaped:
            header = []
        may_open = False
        is_header = bool(header) and header[-1] is row
        cells = [(filled.runs, "" if is_header else _column_name(filled.cell, header)) for filled in row]
        yield TableRow(cells, is_header, bool(header) and not is_header)


def _filled_rows(table: Table) -> list[tuple[int, list[_Filled]]]:
    rows: dict[int, list[_Filled]] = defaultdict(list)
    last_row = max((cell.row for cell in table.cells), default=0)
    for cell in table.cells:
        runs = flattened(cell.blocks)
        filled = _Filled(cell, runs, "".join(run.text for run in runs))
        rows[cell.row].append(filled)
        repeated = filled if len(filled.text) <= _LONGEST_REPEATED else _Filled(cell, [], "")
        for row in range(cell.row + 1, min(cell.row + cell.rows, last_row + 1)):
            if len(rows[row]) < limits.TABLE_COLUMNS:
                rows[row].append(repeated)
    return [
        (number, sorted(row, key=lambda filled: filled.cell.column))
        for number, row in sorted(rows.items())
        if any(filled.text and filled.cell.row == number for filled in row)
    ]


def _is_numbered_paragraph(texts: list[_Filled]) -> bool:
    """A label in one cell and its provision in the next."""
    if len(texts) != 2:
        return False
    first = plain(texts[0].text).rstrip(".")
    label = find_label(first + ".", 0, len(first) + 1)
    return label is not None and label.end >= len(first) and not texts[0].text.isdecimal() and not _is_figure(texts[1])


def _heads_more_figures(rows: list[tuple[int, list[_Filled]]], position: int) -> bool:
    """A row of words between rows of figures, with no subject of its own, names the columns anew."""
    if not 1 < position < len(rows) - 1:
        return False
    above, row, below = (rows[position + step][1] for step in (-1, 0, 1))
    if row[0].text not in ("", rows[0][1][0].text) or not _names_columns(row) or any(map(_is_figure, row)):
        return False
    return all(len(other) == len(row) and sum(map(_is_figure, other)) >= len(row) / 2 for other in (above, below))


def _is_figure(filled: _Filled) -> bool:
    return _FIGURE.fullmatch(plain(filled.text)) is not None


def _columns(row: list[_Filled]) -> list[int]:
    return [filled.cell.column for filled in row]


def _heads_figures(row: list[_Filled], below: Sequence[list[_Filled]]) -> bool:
    """Whether a word of the row has only figures under it. In a form, they would be one value above another."""
    figures = [{filled.cell.column for filled in each if _is_figure(filled)} for each in below]
    return not any(map(_is_figure, row)) and any(
        # A form has its names in every other place, so one figure there is enough.
        len(figures) >= (3 if place % 2 else 1) and all(filled.cell.column in each for each in figures)
        for place, filled in enumerate(row)
    )


def _names_columns(row: list[_Filled], below: Sequence[list[_Filled]] = ()) -> bool:
    """Whether a first row is a header, and not the first of a form's pairs of name and value."""
    texts = [plain(filled.text) for filled in row]
    if all(_ROLE.match(text) for text in texts if text) and sum(map(bool, texts)) > 1:
        return True
    if not all(texts[1:]) and sum(map(bool, texts)) < max(3, len(texts) * 0.7):
        return False
    if len(texts) % 2 == 0 and _ROLE.match(texts[0]) and not (len(texts) > 2 and _heads_figures(row, below)):
        return False
    return not any(
        len(text) > _LONGEST_HEADER
        or re.search(r"[:。□☐☑_{]", text)
        or (_FIGURE.fullmatch(text) and not re.match(r"(?:19|20)\d\d(?:\s*年度?|$)", text) and len(texts) < 3)
        or re.fullmatch(r"[^\w]*\d+(?:[,.]\d+)*[%元]|[^\w]*\d+(?:[,.]\d+)+|\d{1,3}", text)
        or text.endswith("有限公司")
        for text in texts
    )


def _refines(upper: list[_Filled], row: list[_Filled], below: Sequence[list[_Filled]]) -> bool:
    """Whether the row is a second tier of the header, which names the parts of a wide column."""
    number = max(filled.cell.row for filled in row)
    own = [filled for filled in row if filled.cell.row == number]
    divides = any(
        sum(wide.cell.column <= part.cell.column < wide.cell.column + wide.cell.columns for part in own) > 1
        for wide in upper
    )
    is_tier = len(own) < len(row) or not own[0].text or _heads_figures(row, below)
    return divides and is_tier and _names_columns([filled for filled in row if filled.text], below)


def _column_name(cell: GridCell, header: list[list[_Filled]]) -> str:
    names = [
        filled.text
        for row in header
        for filled in row
        if filled.cell.column <= cell.column < filled.cell.column + filled.cell.columns and filled.text
    ]
    return " / ".join(dict.fromkeys(names))[:_LONGEST_REPEATED]
