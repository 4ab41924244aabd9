"""Finds the tables, titles and notes among the filled cells of a spreadsheet."""

from collections import Counter
from dataclasses import replace
from itertools import groupby

from ingestion.reading import limits
from ingestion.reading.blocks import Block, GridCell, Prose, Table, flattened
from ingestion.reading.messages import refusal

_MOST_NOTE_CELLS = 20


def sheet_blocks(cells: list[GridCell]) -> list[Block]:
    """`cells` are in reading order. A lone cell above a table, or after an empty row, is a line of prose."""
    blocks: list[Block] = []
    table: list[GridCell] = []
    for number, group in groupby(cells, key=lambda cell: cell.row):
        row = list(group)
        follows_on = bool(table) and any(cell.row + cell.rows >= number for cell in table[-limits.TABLE_COLUMNS :])
        if _is_real_header(row, table):
            blocks += _table(table)
            table = row
        elif len(row) > 1 or follows_on:
            table += row
        else:
            blocks += _table(table)
            blocks += [replace(line, cue="split") for line in row[0].blocks if isinstance(line, Prose)]
            table = []
    return blocks + _table(table)


def _is_real_header(row: list[GridCell], above: list[GridCell]) -> bool:
    """A row of words, wider than the few above it: those are notes, or captions over groups of columns."""
    if not 0 < len(above) < _MOST_NOTE_CELLS or any(cell.rows > 1 or cell.columns > 1 for cell in above):
        return False
    is_wider = len(row) > max(Counter(cell.row for cell in above).values())
    return is_wider and all(run.text[:1].isalpha() for cell in row for run in flattened(cell.blocks)[:1])


def _table(cells: list[GridCell]) -> list[Block]:
    """With an empty cell in each gap, so that every value stays under its header."""
    columns = sorted({cell.column for cell in cells})
    if len(columns) > limits.TABLE_COLUMNS:
        raise refusal("too_many_columns", limit=limits.TABLE_COLUMNS)
    rows = sorted({cell.row for cell in cells})
    taken = {
        (row, column)
        for cell in cells
        for row in range(cell.row, min(cell.row + cell.rows, rows[-1] + 1))
        for column in range(cell.column, min(cell.column + cell.columns, columns[-1] + 1))
    }
    gaps = [GridCell(row, column, []) for row in rows for column in columns if (row, column) not in taken]
    return [Table(sorted(cells + gaps, key=lambda cell: (cell.row, cell.column)))] if cells else []
