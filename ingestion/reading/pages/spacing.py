"""A page has gaps and line ends, not spaces. This decides which of them were spaces."""

import re

from ingestion.reading.characters import is_wide, plain
from ingestion.reading.draft import Run
from ingestion.reading.pages.sheet import Piece
from ingestion.reading.structure.labels import find_label

FAR_APART = 1.5  # font sizes: separate cells or fields, not words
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
    for before, piece in zip(pieces, pieces[1:], strict=False):
        gap = (piece.left - before.right) / max(before.size, piece.size)
        spread = len(before.text) == len(piece.text) == 1 and is_wide(before.text) and is_wide(piece.text)
        if gap > FAR_APART and not spread:
            runs.append(Run("\t"))
        elif (gap > 0.8 and not spread) or (not spread and needs_space(before.text[-1], piece.text[0], gap)):
            runs.append(Run(" "))
        runs += piece.runs
    return runs
