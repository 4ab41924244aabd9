"""Removes running headers, footers and page numbers."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import pairwise

from core.characters import plain
from ingestion.reading.pdf.geometry import Piece, Sheet, in_rows
from ingestion.reading.pdf.page_breaks import clear_page_break, opens_provision
from ingestion.reading.structure import vocabulary as words

_PAGE_NUMBER = re.compile(rf"{words.NAMED_PAGE_NUMBER}|\d{{1,4}}/\d{{1,4}}")
_BARE_NUMBER = re.compile(r"[-–—·]?(?:(\d{1,5})|[ivx]{1,5}|[IVX]{1,5})[-–—·]?")
_BROWSER_LINE = re.compile(
    r"(?:https?|file)://\S+?\d+/\d+$|about:blank|^\d{1,4}[/-]\d\d?[/-]\d{1,4},?(?:[上下]午)?\d\d?:\d\d"
)
_DIGITS = re.compile(r"\d+")
_EDGE_ROWS = 3
_MARGIN, _WIDE_MARGIN = 0.1, 0.18  # of the page's height


@dataclass(slots=True, eq=False)
class _EdgeRow:
    sheet: Sheet
    pieces: list[Piece]
    text: str  # without spaces
    at_top: bool
    depth: int  # how many rows lie between it and the edge
    inset: float  # from its edge, as a share of the page
    gap: float  # to the next row inwards, in font sizes

    @property
    def size(self) -> float:
        return self.pieces[0].size


def remove_headers_footers(sheets: list[Sheet], body_size: float) -> None:
    rows = [row for sheet in sheets for row in _edge_rows(sheet)]
    found = _page_numbers(rows, len(sheets)) | _running(rows, len(sheets))
    found |= {row for row in rows if _is_evident(row, body_size)}
    found |= _in_same_slot(rows, found, len(sheets))
    doomed = {piece for row in found for piece in (*row.pieces, *_beside_page_number(row, body_size))}
    doomed |= _stamps(sheets, body_size)
    for sheet in sheets:
        sheet.pieces = [piece for piece in sheet.pieces if piece not in doomed]
    for before, after in pairwise(sheets):
        clear_page_break(before, after)


def _stamps(sheets: list[Sheet], body_size: float) -> set[Piece]:
    """Large words in the same place on most pages are a watermark."""
    places = defaultdict(list)
    for piece in (piece for sheet in sheets for piece in sheet.pieces if piece.size > 1.8 * body_size):
        places[piece.text, round(piece.left / 10), round(piece.top / 10)].append(piece)
    return {piece for pieces in places.values() if len(pieces) >= max(3, len(sheets) / 2) for piece in pieces}


def _beside_page_number(row: _EdgeRow, body_size: float) -> list[Piece]:
    """Small print in the bottom margin, such as a letterhead's address."""
    if row.at_top or row.inset > _MARGIN:
        return []
    top = row.pieces[0].top - 2 * row.size
    return [
        piece for piece in row.sheet.pieces if piece.top > top and piece.size < 0.85 * body_size and row.sheet.scanned
    ]


def _edge_rows(sheet: Sheet) -> list[_EdgeRow]:
    rows = in_rows(sheet.pieces)
    spans = [(min(piece.top for piece in row), max(piece.bottom for piece in row)) for row in rows]
    spans += [(grid.top, grid.bottom) for grid in sheet.grids]
    edge_rows = []
    for index in {*range(len(rows))[:_EDGE_ROWS], *range(len(rows))[-_EDGE_ROWS:]}:
        top, bottom = spans[index]
        above = [end for start, end in spans if start < top]
        below = [start for start, _ in spans if start > top]
        at_top = (len(above), top + bottom) < (len(below), sheet.height)
        gap = min(below, default=sheet.height) - bottom if at_top else top - max(above, default=0)
        inset = (top + bottom) / 2 / sheet.height
        text = "".join(plain("".join(piece.text for piece in rows[index])).split())
        depth = len(above if at_top else below)
        edge_rows.append(
            _EdgeRow(sheet, rows[index], text, at_top, depth, inset if at_top else 1 - inset, gap / rows[index][0].size)
        )
    return edge_rows


def _page_numbers(rows: list[_EdgeRow], pages: int) -> set[_EdgeRow]:
    """A bare number is a page number if it keeps step with the pages, or stands alone in the margin."""
    numbered = [(row, match) for row in rows if row.depth < 2 and (match := _BARE_NUMBER.fullmatch(row.text))]
    numbered = [(row, match) for row, match in numbered if len(row.pieces) == 1 or not row.text.isdecimal()]
    offsets = Counter(int(match[1]) - row.sheet.number for row, match in numbered if match[1])
    return {
        row
        for row, match in numbered
        if (match[1] and offsets[int(match[1]) - row.sheet.number] >= min(3, max(2, pages)))
        or (
            not row.depth
            and row.inset < _MARGIN * 1.2
            and row.gap > 1
            and (pages < 3 or not match[1] or int(match[1]) <= pages)
        )
    }


def _running(rows: list[_EdgeRow], pages: int) -> set[_EdgeRow]:
    """Rows that recur in the same place, the same but for the page number."""
    groups = defaultdict(list)
    for row in rows:
        if row.inset < _WIDE_MARGIN and not _is_provision(row):
            groups[row.at_top, _DIGITS.sub("#", row.text)].append(row)
    found = set()
    for group in groups.values():
        slots = Counter(round(row.inset * 100) for row in group)
        alike = Counter(key for row in group for key in _wordings(row))
        for row in group:
            slot = round(row.inset * 100)
            count = min(sum(slots[slot + step] for step in (-1, 0, 1)), max(alike[key] for key in _wordings(row)))
            set_apart = row.gap > 0.9 or row.inset < _MARGIN / 2
            on_most = count >= max(2, 0.4 * pages) and (set_apart or (count > 2 and row.inset < _MARGIN))
            is_sentence = row.text.endswith(("。", ";", ":"))
            if (on_most and (not is_sentence or row.inset < 0.07)) or (
                count >= 3 and row.gap > 1.5 and row.inset < 0.08 and not is_sentence
            ):
                found.add(row)
    return found - {row for row in found if _is_title(row, found)}


def _is_title(row: _EdgeRow, running: set[_EdgeRow]) -> bool:
    """A first page's title, in larger type than the header that repeats it."""
    if row.sheet.number != 1 or row.sheet.scanned:
        return False
    return any(other.text == row.text and other.size * 1.15 < row.size for other in running)


def _wordings(row: _EdgeRow) -> list[tuple[object, ...]]:
    """Its figures as they are, and with each in turn counted from the page's number."""
    figures = [int(figure[:9]) for figure in _DIGITS.findall(row.text)][:12]
    shifted = [(at, *figures[:at], figure - row.sheet.number, *figures[at + 1 :]) for at, figure in enumerate(figures)]
    return [(None, *figures), *shifted]


def _is_provision(row: _EdgeRow) -> bool:
    return opens_provision(" ".join(piece.text for piece in row.pieces))


def _is_evident(row: _EdgeRow, body_size: float) -> bool:
    """A header or footer that one page is enough to show."""
    if any(_PAGE_NUMBER.fullmatch(piece.text) for piece in row.pieces) and row.inset < _MARGIN / 1.5:
        return True
    if _PAGE_NUMBER.fullmatch(row.text):
        return row.depth < 2 and (row.inset < _WIDE_MARGIN or "/" not in row.text)
    ends = {row.pieces[0].text, row.pieces[-1].text}
    if len(row.pieces) > 1 and str(row.sheet.number) in ends and row.size < 0.95 * body_size and not row.depth:
        return row.inset < _WIDE_MARGIN and row.gap > 1
    if row.depth or row.inset > _MARGIN:
        return False
    if _BROWSER_LINE.search(row.text) and row.size < body_size:
        return True
    bottom = max(piece.bottom for piece in row.pieces)
    underlined = any(
        -2 < rule.at - bottom < row.size and rule.end - rule.start > 0.6 * row.sheet.width
        for rule in row.sheet.horizontals
        if not any(grid.top - 4 < rule.at < grid.bottom + 4 for grid in row.sheet.grids)
    )
    small = row.size < body_size * 1.01 and not row.sheet.scanned
    return row.at_top and underlined and small and not _is_provision(row) and not re.search("[。:;]", row.text)


def _in_same_slot(rows: list[_EdgeRow], found: set[_EdgeRow], pages: int) -> set[_EdgeRow]:
    """Headers that name the chapter change their words, but not their place."""

    def slot(row: _EdgeRow) -> tuple[bool, int, int]:
        return row.at_top, round(row.inset * row.sheet.height), round(row.size)

    slots = Counter(slot(row) for row in found if not row.depth)
    return {
        row
        for row in rows
        if not row.depth
        and slots[slot(row)] >= max(3, pages / 2)
        and row.inset < _MARGIN
        and row.gap > 0.9
        and not _is_provision(row)
        and "。" not in row.text
    }
