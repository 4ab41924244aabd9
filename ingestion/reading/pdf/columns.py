"""Puts a page in reading order, column by column."""

from bisect import bisect_right
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import pairwise

from core.characters import plain
from ingestion.reading.pdf.geometry import Grid, Piece, in_rows
from ingestion.reading.pdf.spacing import are_apart
from ingestion.reading.structure import vocabulary as words
from ingestion.reading.structure.labels import find_label

Item = Piece | Grid
_NARROWEST = 8  # font sizes
_MOST_CUTS = 12


@dataclass(slots=True)
class Column:
    items: list[Item]
    full_width: bool


def in_columns(items: list[Item], size: float, full_width: bool = True, depth: int = 0) -> list[Column]:
    for gutter in _gutters(items, size) if depth < _MOST_CUTS else ():
        for band in _bands(items, gutter):
            left = [item for item in band if item.right <= gutter]
            right = [item for item in band if item.right > gutter]
            left = _without_what_follows(left, right, size)
            if _are_columns(left, right, gutter, size):
                taken = {*left, *right}
                top = min(item.top for item in taken)
                above = [item for item in items if item not in taken and item.top < top]
                below = [item for item in items if item not in taken and item.top >= top]
                parts = ((above, full_width), (left, False), (right, False), (below, full_width))
                return [column for part, wide in parts for column in in_columns(part, size, wide, depth + 1)]
    return [Column(items, full_width)] if items else []


def _gutters(items: list[Item], size: float) -> list[float]:
    """Just left of each place where several lines begin."""
    margin = min((item.left for item in items), default=0)
    starts = defaultdict(list)
    for item in items:
        if item.left > margin + _NARROWEST * size:
            starts[round(item.left / size)].append(item.left)
    counts = Counter({key: len(lefts) for key, lefts in starts.items()})
    return [min(starts[key]) - 0.25 * size for key in sorted(starts) if counts[key] + counts[key + 1] >= 2]


def _bands(items: list[Item], gutter: float) -> list[list[Item]]:
    """The stretches between the lines that cross the gutter."""
    crossing = [item for item in items if item.left < gutter < item.right]
    cuts = sorted(edge for item in crossing for edge in (item.top, item.bottom))
    bands = defaultdict(list)
    for item in items:
        middle = (item.top + item.bottom) / 2
        if not any(other.top <= middle <= other.bottom for other in crossing):
            bands[bisect_right(cuts, middle)].append(item)
    return sorted((band for band in bands.values() if len(band) >= 4), key=len, reverse=True)


def _without_what_follows(left: list[Item], right: list[Item], size: float) -> list[Item]:
    """A last short line, well below both columns, heads what comes after them."""
    rows = in_rows(left)
    if len(rows) > 2 and right:
        foot = max(item.bottom for row in [*rows[:-1], right] for item in row)
        if rows[-1][0].top - foot > 1.5 * size:
            return [item for row in rows[:-1] for item in row]
    return left


def _are_columns(left: list[Item], right: list[Item], gutter: float, size: float) -> bool:
    """Columns hold running text on both sides. A table or a signature block does not, and is read across."""
    sides = [in_rows(item for item in side if isinstance(item, Piece)) for side in (left, right)]
    if min(map(len, sides)) < 2 or min(item.top for item in right) >= max(item.bottom for item in left):
        return False
    left_width = max(item.right for item in left) - min(item.left for item in left)
    right_width = max(item.right for item in right) - gutter
    if (
        left_width < 0.28 * right_width
        or min(item.left for item in right) - max(item.right for item in left) < size / 2
    ):
        return False
    if _run_across(*sides):
        return False
    width = max(min(left_width, right_width), _NARROWEST * size)
    return all(sum(_is_prose(row, width) for row in rows) >= 0.45 * len(rows) for rows in sides)


def _run_across(left: list[list[Piece]], right: list[list[Piece]]) -> bool:
    """Each line on the left begins a clause and breaks off, as where a form's blanks or options happen to line up."""
    begun, rest = ([plain(" ".join(piece.text for piece in row)) for row in rows] for rows in (left, right))
    return not any(map(_is_numbered, rest)) and all(
        (_is_numbered(line) or words.FIELD.match(line)) and not line.endswith(("。", ";", ".")) for line in begun
    )


def _is_numbered(line: str) -> bool:
    return find_label(line, 0, len(line)) is not None


def _is_prose(row: list[Piece], width: float) -> bool:
    end = next((at + 1 for at, (a, b) in enumerate(pairwise(row)) if are_apart(a, b)), len(row))
    text = plain(" ".join(piece.text for piece in row[:end]))
    if text.endswith(("。", ";")) or (text.endswith(".") and text.count(" ") > 2) or words.OPENS_ARTICLE.match(text):
        return True
    is_wordy = sum(character.isalpha() for character in text) > len(text) / 2 and not words.FIELD.match(text)
    return is_wordy and row[end - 1].right - row[0].left >= 0.75 * width
