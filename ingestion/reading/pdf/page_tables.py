"""Tables that have no rules, and tables that run on over a page."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise

from core.characters import plain
from ingestion.reading.blocks import GridCell, Prose, Run, Table, flattened
from ingestion.reading.pdf.geometry import Grid, Piece
from ingestion.reading.pdf.lines import Line
from ingestion.reading.pdf.ruled_tables import cell_text
from ingestion.reading.pdf.spacing import across_line_end, are_apart
from ingestion.reading.structure.labels import find_label

_FIGURE = re.compile(r"\W*\d[\d,.]*\W*[万亿元%]*")
_SAME_EDGE = 0.015  # of the table's width


def with_tables(parts: list[Line | Grid]) -> list[Line | Table]:
    joined: list[Line | Grid] = []
    for part in parts:
        before = joined[-1] if joined else None
        if not (isinstance(part, Grid) and isinstance(before, Grid) and _continue_grid(before, part)):
            joined.append(part)
    result: list[Line | Table] = []
    for are_lines, group in groupby(joined, key=lambda part: isinstance(part, Line) and not part.is_note):
        members = list(group)
        if are_lines:
            result += _with_unruled([part for part in members if isinstance(part, Line)])
        else:
            result += [part.table if isinstance(part, Grid) else part for part in members]
    return result


def _text(cell: GridCell) -> str:
    return "".join(run.text for run in flattened(cell.blocks))


def _rows(table: Table) -> list[list[GridCell]]:
    return [list(row) for _, row in groupby(table.cells, key=lambda cell: cell.row)]


def _continue_grid(first: Grid, second: Grid) -> bool:
    """Add the second to the first, if it is the same table on the next page."""
    columns = _matching_columns(first, second)
    if second.page == first.page or columns is None:
        return False
    first.page = second.page
    rows = [[_moved(cell, columns) for cell in row] for row in _rows(second.table)]
    for header in _rows(Table(first.table.cells[: 4 * len(first.edges)]))[:3]:
        if rows and list(map(_text, rows[0])) == list(map(_text, header)):
            del rows[0]
    if rows:
        _add_rows(first.table, rows)
    return True


def _matching_columns(first: Grid, second: Grid) -> list[int] | None:
    """For each of the second's edges, the first's edge in the same place."""
    tolerance = _SAME_EDGE * (first.right - first.left)
    columns = []
    for edge in second.edges:
        distances = [abs((known - first.left) - (edge - second.left)) for known in first.edges]
        if min(distances) > tolerance:
            return None
        columns.append(distances.index(min(distances)))
    return columns if columns[-1] == len(first.edges) - 1 else None


def _moved(cell: GridCell, columns: list[int]) -> GridCell:
    left, right = columns[cell.column], columns[cell.column + cell.columns]
    return replace(cell, column=left, columns=max(1, right - left))


def _add_rows(table: Table, rows: list[list[GridCell]]) -> None:
    last = table.cells[-1].row
    above = {cell.column: cell for cell in table.cells if cell.row + cell.rows > last}
    shift = last + 1 - rows[0][0].row
    if _is_rest_of_row(above, rows[0]):
        shift -= 1
        for cell in rows.pop(0):
            _append(above[cell.column], cell)
    while rows and rows[0] and not _text(cell := rows[0][0]) and cell.row + shift == last + 1:
        if cell.column not in above or max(above[cell.column].rows, cell.rows) == 1:
            break
        above[cell.column].rows += rows[0].pop(0).rows  # a merged cell that the page's end cut in two
    table.cells += [replace(cell, row=cell.row + shift) for row in rows for cell in row]


def _is_rest_of_row(above: dict[int, GridCell], row: list[GridCell]) -> bool:
    """The page's end fell inside a row: its short cells, complete before the break, are empty after it."""
    if any(cell.column not in above for cell in row):
        return False
    pairs = [(_text(above[cell.column]), _text(cell)) for cell in row]
    if any(re.search(r"\d,$", before) and after[:1].isdecimal() for before, after in pairs):
        return True
    continued = [(before, after) for before, after in pairs if after]
    return (
        any(before and not after for before, after in pairs)
        and all(
            len(before) > max(4, len(after) / 4) and not _FIGURE.fullmatch(after) and not before.endswith("。")
            for before, after in continued
        )
        and (not pairs[0][1] or len(continued) > 1)
    )


def _append(cell: GridCell, rest: GridCell) -> None:
    before, after = _text(cell), _text(rest)
    if before and after:
        between = Run(across_line_end(before, after))
        cell.blocks = [Prose([*flattened(cell.blocks), between, *flattened(rest.blocks)])]
    cell.rows += rest.rows - 1


def _fields(line: Line) -> list[list[Piece]]:
    """The line's pieces, parted at wide gaps. A label and its provision are one."""
    fields = [[line.pieces[0]]]
    for before, piece in pairwise(line.pieces):
        if are_apart(before, piece):
            fields.append([])
        fields[-1].append(piece)
    if len(fields) > 1:
        opening = plain(" ".join(piece.text for piece in fields[0]))
        label = find_label(opening, 0, len(opening))
        if label and (label.rank or (len(fields) == 2 and label.end >= len(opening) - 1)):
            return [line.pieces]
    return fields


def _with_unruled(lines: list[Line]) -> Iterator[Line | Table]:
    start = 0
    while start < len(lines):
        spans = [(field[0].left, field[-1].right) for field in _fields(lines[start])]
        end = start + 1
        rows = [[lines[start]]]
        while len(spans) > 1 and end < len(lines) and (widened := _fitted(spans, lines[end - 1], lines[end])):
            if _wraps(rows[-1][-1], lines[end], widened):
                rows[-1].append(lines[end])
            elif len(_fields(lines[end])) > 1:
                rows.append([lines[end]])
            else:
                break
            spans, end = widened, end + 1
        if len(rows) > 1 and not all(_is_stretched(line) for row in rows for line in row):
            yield _table(rows, spans)
            start = end
        else:
            yield lines[start]
            start += 1


Span = tuple[float, float]


def _is_stretched(line: Line) -> bool:
    """Two words justified across a narrow column."""
    width = (line.measure.right - line.measure.left) / line.main.size
    return (
        width < 22
        and line.room < 0.2
        and all(piece.text.isascii() and piece.text[0].isalpha() for piece in line.pieces)
    )


def _columns_under(field: list[Piece], spans: list[Span]) -> list[int]:
    return [at for at, (left, right) in enumerate(spans) if field[0].left < right + 2 and field[-1].right > left - 2]


def _fitted(spans: list[Span], before: Line, line: Line) -> list[Span] | None:
    """The columns, widened to take the line, if each of its fields falls under one of them."""
    size = line.main.size
    if line.measure is before.measure and line.main.top - before.main.bottom > 3 * size:
        return None
    widened, taken = list(spans), set()
    fields = _fields(line)
    for position, field in enumerate(fields):
        under = _columns_under(field, spans)
        if not under and len(fields) == len(spans):
            under = [position]  # figures set to the right under a heading set to the left
        if len(under) != 1 or under[0] in taken:
            return None
        taken.add(under[0])
        widened[under[0]] = min(spans[under[0]][0], field[0].left), max(spans[under[0]][1], field[-1].right)
    return widened if all(left[1] + size / 2 < right[0] for left, right in pairwise(widened)) else None


def _wraps(before: Line, line: Line, spans: list[Span]) -> bool:
    """Whether the line goes on with the row above."""
    fields = _fields(line)
    if line.measure is not before.measure or line.main.top - before.main.bottom > 0.7 * line.main.size:
        return False
    if any(re.search(r"\d,$", field[-1].text) for field in _fields(before)):
        return True
    return _columns_under(fields[0], spans) != [0] and not any(_FIGURE.fullmatch(field[0].text) for field in fields)


def _table(rows: list[list[Line]], spans: list[Span]) -> Table:
    cells = []
    for number, row in enumerate(rows):
        fields = [field for line in row for field in _fields(line)]
        for column, (left, right) in enumerate(spans):
            own = [field for field in fields if left <= field[0].left <= right]
            cells.append(GridCell(number, column, cell_text(own, right - left)))
    return Table(cells)
