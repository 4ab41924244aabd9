"""DOC and RTF give each cell's edges on the page, from which a table's columns follow."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from ingestion.reading.blocks import Block, GridCell, Table

_SAME_EDGE = 20  # twips


@dataclass(frozen=True, slots=True)
class PlacedRow:
    cells: list[list[Block]]
    edges: Sequence[int]
    continued: set[int]  # which of its cells are the rest of the cell above
    is_header: bool = False


def placed_table(rows: list[PlacedRow]) -> Table:
    edges = [
        row.edges if len(row.edges) == len(row.cells) + 1 else range(0, 1000 * len(row.cells) + 1, 1000) for row in rows
    ]
    grid: list[int] = []
    for edge in sorted({edge for row_edges in edges for edge in row_edges}):
        grid += [edge] if not grid or edge - grid[-1] > _SAME_EDGE else []
    table = Table([], sum(row.is_header for row in rows[:3]))
    above: dict[int, GridCell] = {}
    for number, row in enumerate(rows):
        columns = [bisect_right(grid, edge) - 1 for edge in edges[number]]
        for index, (blocks, (left, right)) in enumerate(zip(row.cells, pairwise(columns), strict=True)):
            if index in row.continued and left in above:
                above[left].rows = number - above[left].row + 1
            else:
                above[left] = GridCell(number, left, blocks, columns=max(1, right - left))
                table.cells.append(above[left])
    return table
