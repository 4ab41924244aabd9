"""A page has gaps and line ends, not spaces. This decides which of them were spaces."""

import re
from itertools import pairwise

from core.characters import is_wide, plain
from ingestion.reading.blocks import Run
from ingestion.reading.pdf.geometry import Piece
from ingestion.reading.structure.labels import find_label

_SPREAD = re.compile(r"\s[\u4e00-\u9fff]\n[\u4e00-\u9fff][\s：:]")
_PUNCTUATION = frozenset("，。、；：？！（）《》“”‘’【】〔〕,.;:()")
_BROKEN_FIGURE = re.compile(r"\d,\n\d{3}(?!\d)")


def needs_space(before: str, after: str, gap: float) -> bool:
    """`gap` is in font sizes. Typesetters put a little air between Chinese and digits, and it is no space."""
    if before.isspace() or after.isspace():
        return False
    if before in "条章节编" and after not in _PUNCTUATION:
        return gap > (0.4 if after.isdecimal() else 0.2)
    if is_wide(before + after):
        return gap > 0.45 and before not in _PUNCTUATION and after not in _PUNCTUATION
    return gap > (0.4 if after in ".,;" else 0.14)


def across_line_end(before: str, after: str) -> str:
    """What stands between two lines of one paragraph."""
    opening = plain(before[:24])
    label = find_label(opening, 0, len(opening))
    if label and label.end == len(before) and label.rank is not None and not after.startswith("之"):
        return " "
    if is_wide(before[-1] + after[0]) or (before[-1] in "-–—/" and before[-2:-1] != " "):
        return ""
    if is_wide(before[-6:]) and is_wide(after[:6]):
        return " " if before[-1].isalpha() and after[0].isalpha() else ""
    return "" if _BROKEN_FIGURE.match(f"{before[-2:]}\n{after[:4]}") else " "


def side_by_side(pieces: list[Piece]) -> list[Run]:
    runs = list(pieces[0].runs)
    for before, piece in pairwise(pieces):
        gap = (piece.left - before.right) / max(before.size, piece.size)
        if are_apart(before, piece):
            runs.append(Run("\t"))
        elif not _is_spread(before, piece) and (gap > 0.8 or needs_space(before.text[-1], piece.text[0], gap)):
            runs.append(Run(" "))
        runs += piece.runs
    return runs


def are_apart(before: Piece, piece: Piece) -> bool:
    """Whether they are separate cells or fields, and not words of one phrase."""
    return piece.left - before.right > 1.5 * max(before.size, piece.size) and not _is_spread(before, piece)


def _is_spread(before: Piece, piece: Piece) -> bool:
    """A short word drawn out to fill its place, as in 总　　则 or 姓　　名：."""
    is_near = piece.left - before.right < 3.2 * before.size
    return is_near and _SPREAD.search(f" {before.text[-2:]}\n{piece.text[:2]} ") is not None
