"""Finds the tables, titles and notes among the filled cells of a spreadsheet."""

from dataclasses import replace
from itertools import groupby

from ingestion.reading import limits
from ingestion.reading.blocks import Block, GridCell, Prose, Table
from ingestion.reading.messages import refusal


def sheet_blocks(cells: list[GridCell]) -> list[Block]:
    """`cells` are in reading order. A lone cell above a table, or after an empty row, is a line of prose."""
    blocks: list[Block] = []
    table: list[GridCell] = []
    for number, group in groupby(cells, key=lambda cell: cell.row):
        row = list(group)
        follows_on = bool(table) and any(cell.row + cell.rows >= number for cell in table[-limits.TABLE_COLUMNS :])
        if len(row) > 1 or follows_on:
            table += row
            continue
        blocks += _table(table)
        blocks += [replace(line, cue="split") for line in row[0].blocks if isinstance(line, Prose)]
        table = []
    return blocks + _table(table)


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
