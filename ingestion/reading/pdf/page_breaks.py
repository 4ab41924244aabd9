"""Removes the headers and footers that recur too seldom to be found by comparing pages."""

from itertools import takewhile

from core.characters import plain
from ingestion.reading.pdf.geometry import Grid, Piece, Sheet, in_rows
from ingestion.reading.pdf.lines import NOTE_MARK
from ingestion.reading.structure import vocabulary as words
from ingestion.reading.structure.labels import find_label

_OUTER_MARGIN = 0.08  # of the page's height
_MOST_ROWS = 3
_SMALLER = 0.92


def clear_page_break(before: Sheet, after: Sheet) -> None:
    """They show themselves by standing in the margin in the middle of a sentence, or by repeating the title."""
    footer, ending = _margin_rows(before, at_top=False)
    header, opening = _margin_rows(after, at_top=True)
    if not (footer or header) or not ending or not opening:
        return
    is_full = ending[-1].right - ending[0].left > 0.5 * before.width
    if is_full and not words.SENTENCE_END.search(plain(ending[-1].text[-12:])):
        before.pieces = [piece for piece in before.pieces if piece not in footer]
    elif not all(piece.size < _SMALLER * opening[0].size and _is_on(before, piece) for piece in header):
        return
    after.pieces = [piece for piece in after.pieces if piece not in header]


def opens_provision(line: str) -> bool:
    text = plain(line)
    label = find_label(text, 0, len(text))
    return label is not None and label.style != "•" and (label.rank is None or label.rank >= words.RANKS["article"])


def _is_on(sheet: Sheet, piece: Piece) -> bool:
    return any(piece.text in other.text for other in sheet.pieces)


def _margin_rows(sheet: Sheet, at_top: bool) -> tuple[list[Piece], list[Piece]]:
    """What stands in one margin, set apart from the body, and the body's nearest row."""
    rows = in_rows(sheet.pieces)[:: 1 if at_top else -1]

    def inset(item: Piece | Grid) -> float:
        middle = (item.top + item.bottom) / 2
        return middle if at_top else sheet.height - middle

    outer = list(takewhile(lambda row: inset(row[0]) < _OUTER_MARGIN * sheet.height, rows[:_MOST_ROWS]))
    count = min(len(outer), len(rows) - 1)
    if count < 0 or any(inset(grid) < inset(rows[count][0]) for grid in sheet.grids):
        return [], []
    for end in range(count, 0, -1):
        margin, body = [piece for row in rows[:end] for piece in row], rows[end][0]
        pitch = inset(rows[end + 1][0]) - inset(body) if end + 1 < len(rows) else 1.6 * body.size
        is_apart = inset(body) - inset(margin[-1]) > 1.25 * min(pitch, 2 * body.size)
        is_small = all(piece.size < _SMALLER * body.size for piece in margin)
        # In the body's own type, the last words of a sentence can also be set apart from what follows.
        ends_sentence = words.SENTENCE_END.search(plain(rows[end - 1][-1].text[-12:])) is not None
        is_text = any(piece.size > 1.05 * body.size or opens_provision(piece.text) for piece in margin)
        is_note = not at_top and any(NOTE_MARK.match(piece.text) for piece in margin)
        is_line = any(piece.right - piece.left > 0.6 * sheet.width for piece in margin)
        if (is_small or (is_apart and not ends_sentence and not is_line)) and not is_text and not is_note:
            return margin, rows[end]
    return [], rows[0]
