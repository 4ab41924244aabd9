"""Finds ruled tables on a page, with their merged cells, and puts each character in its cell."""

import re
from bisect import bisect_right
from collections import defaultdict
from itertools import groupby, pairwise

from ingestion.reading.blocks import Block, GridCell, Prose, Run, Table
from ingestion.reading.pdf.fragment_joining import joined
from ingestion.reading.pdf.geometry import Face, Fragment, Grid, Piece, Rule, Sheet, in_rows, packed, trimmed
from ingestion.reading.pdf.ruling_lines import SNAP, implied_walls, merged, meshes
from ingestion.reading.pdf.spacing import across_line_end, side_by_side

_WHOLE_FIGURE = re.compile(r"[-($¥]?\d+(?:,\d{3})*(?:\.\d+)?[%)a-z元]?")


def sheet_of(face: Face, number: int) -> Sheet:
    horizontals, verticals = merged(face.horizontals), merged(face.verticals)
    verticals += implied_walls(horizontals, verticals, face.fragments)
    fragments, grids = joined(face.fragments, horizontals, verticals), []
    for across, down in meshes(horizontals, verticals):
        lattice = _Lattice(across, down)
        contents, outside = lattice.sort(fragments)
        if len({cell.column for cell in lattice.cells}) > 1 and len(contents) > 1:
            pieces = {key: [packed(part, number, face.to_image) for part in parts] for key, parts in contents.items()}
            grids.append(lattice.filled(pieces, number))
            fragments = outside
    loose = [packed(fragment, number, face.to_image) for fragment in fragments]
    return Sheet(number, face.width, face.height, loose, grids, horizontals, face.scanned)


def _edges(rules: list[Rule], crossing: list[Rule]) -> list[float]:
    """Where the rules lie, and the table's sides if it is drawn without them."""
    edges = sorted({rule.at for rule in rules})
    start, end = min(rule.start for rule in crossing), max(rule.end for rule in crossing)
    return [start] * (start < edges[0] - 2 * SNAP) + edges + [end] * (end > edges[-1] + 2 * SNAP)


class _Lattice:
    def __init__(self, across: list[Rule], down: list[Rule]) -> None:
        self.xs, self.ys = _edges(down, across), _edges(across, down)
        floors, walls = _drawn(across, self.ys, self.xs), _drawn(down, self.xs, self.ys)
        self.cells: list[GridCell] = []
        self.owner: dict[tuple[int, int], int] = {}
        rows, columns = len(self.ys) - 1, len(self.xs) - 1
        for row, column in ((row, column) for row in range(rows) for column in range(columns)):
            if (row, column) in self.owner:
                continue
            right, bottom = column + 1, row + 1
            while right < columns and (right, row) not in walls and (row, right) not in self.owner:
                right += 1
            while bottom < rows and not any((bottom, under) in floors for under in range(column, right)):
                bottom += 1
            self.owner |= {(y, x): len(self.cells) for y in range(row, bottom) for x in range(column, right)}
            self.cells.append(GridCell(row, column, [], bottom - row, right - column))

    def sort(self, fragments: list[Fragment]) -> tuple[dict[int, list[Fragment]], list[Fragment]]:
        """The fragments of each cell, cut where they cross a rule, and those outside the table."""
        contents: dict[int, list[Fragment]] = defaultdict(list)
        outside = []
        for fragment in fragments:
            row = bisect_right(self.ys, (fragment.top + fragment.bottom) / 2) - 1
            if not (0 <= row < len(self.ys) - 1 and self.xs[0] < (fragment.left + fragment.right) / 2 < self.xs[-1]):
                outside.append(fragment)
                continue
            inner = self.xs[1:-1]
            cells = [self.owner[row, bisect_right(inner, (glyph[1] + glyph[2]) / 2)] for glyph in fragment.glyphs]
            for cell, group in groupby(zip(cells, fragment.glyphs, strict=True), key=lambda pair: pair[0]):
                if glyphs := trimmed([glyph for _, glyph in group]):
                    contents[cell].append(Fragment(glyphs, fragment.top, fragment.bottom, fragment.size))
        return contents, outside

    def filled(self, contents: dict[int, list[Piece]], page: int) -> Grid:
        cells: list[GridCell] = []
        first_rows = [0]  # a ruled row may hold several unruled ones
        by_row = defaultdict(list)
        for index, cell in enumerate(self.cells):
            by_row[cell.row].append((cell, in_rows(contents.get(index, []))))
        tops = [
            _unruled_rows([lines for cell, lines in by_row[row] if cell.rows == 1]) for row in range(len(self.ys) - 1)
        ]
        for row_tops in tops:
            first_rows.append(first_rows[-1] + len(row_tops) + 1)
        for row, members in by_row.items():
            for cell, lines in members:
                width = self.xs[cell.column + cell.columns] - self.xs[cell.column]
                cuts = tops[row] if cell.rows == 1 else []
                height = 1 if cuts else first_rows[row + cell.rows] - first_rows[row]
                for part in range(len(cuts) + 1):
                    own = [line for line in lines if bisect_right(cuts, (line[0].top + line[0].bottom) / 2) == part]
                    cells.append(
                        GridCell(first_rows[row] + part, cell.column, cell_text(own, width), height, cell.columns)
                    )
        cells.sort(key=lambda cell: (cell.row, cell.column))
        return Grid(Table(cells), page, self.xs, self.xs[0], self.ys[0], self.xs[-1], self.ys[-1])


def _drawn(rules: list[Rule], places: list[float], steps: list[float]) -> set[tuple[int, int]]:
    """Which sides of the lattice's squares have a rule along them."""
    middles = [(before + after) / 2 for before, after in pairwise(steps)]
    return {
        (places.index(rule.at), step)
        for rule in rules
        for step in range(bisect_right(middles, rule.start), bisect_right(middles, rule.end))
    }


def _unruled_rows(cells: list[list[list[Piece]]]) -> list[float]:
    """Where further rows begin, if whole figures are stacked in a cell with a neighbour's lines level with them."""
    stacks = [lines for lines in cells if len(lines) >= 3]
    figures = [
        lines
        for lines in stacks
        if sum(bool(_WHOLE_FIGURE.fullmatch(line[0].text)) for line in lines) >= 0.8 * len(lines)
    ]
    if not figures:
        return []
    anchor = max(figures, key=len)
    for lines in stacks:
        level = sum(any(abs(line[0].top - other[0].top) < 2 for other in lines) for line in anchor)
        if lines is not anchor and level >= 0.8 * len(anchor):
            return [line[0].top for line in anchor[1:]]
    return []


def cell_text(lines: list[list[Piece]], width: float) -> list[Block]:
    """A line that fills the cell wraps into the next, even in the middle of a figure."""
    blocks: list[Block] = []
    before: list[Piece] = []
    for line in lines:
        runs = side_by_side(line)
        if before and isinstance(prose := blocks[-1], Prose):
            ending, opening, size = before[-1].text, line[0].text, line[0].size
            room = (width - (before[-1].right - before[0].left)) / size
            between = across_line_end(ending, opening)
            if (
                room < 1.7
                and re.fullmatch(r"[-\d,.]+\n[\d,.]+\S?", f"{ending}\n{opening}")
                and _is_broken(ending, opening)
            ):
                between = ""
            is_listed = ending[-1] in "日元%。；" and (opening[0].isdecimal() or room >= 3)
            is_field = room >= 3 and any(mark in ending + opening for mark in "：:□☐☑")
            if between == " " or not (
                is_listed or is_field or (room >= 3 and (ending[-1] + opening[0]).isascii() and ending[-1] != ",")
            ):
                prose.runs += [Run(between), *runs]
                before = line
                continue
        blocks.append(Prose(runs))
        before = line
    return blocks


def _is_broken(ending: str, opening: str) -> bool:
    """Two lines of digits are one figure unless each is a like figure by itself."""
    return not (
        _WHOLE_FIGURE.fullmatch(ending) and _WHOLE_FIGURE.fullmatch(opening) and len(opening) >= len(ending) - 1
    )
