"""Finds the check boxes in a page image that OCR passed over, as it does most that are ticked by hand."""

from collections.abc import Iterator

import cv2
import numpy as np

from ingestion.reading.pdf.check_boxes import Box, put_box
from ingestion.reading.pdf.geometry import Face, Glyph, Rectangle, share_within
from ingestion.reading.pdf.seals_and_rules import Image, ink_of
from ingestion.reading.symbols import TICKS

# In font sizes.
_SMALLEST, _LARGEST, _REACH = 0.6, 1.4, 2
_TICK_INK = 0.06  # of the box's inside
_WHOLE_SIDE = 0.75  # of the frame, from which a tick may stand out
# What OCR makes of a ticked box.
_TICK_LIKE = TICKS + "MNVvWZ"


def add_scanned_boxes(image: Image, scale: float, face: Face) -> None:
    if not face.fragments:
        return
    ink, size = ink_of(image), float(np.median([fragment.size for fragment in face.fragments])) / scale
    for left, top, right, bottom in _squares(ink, size):
        area, rim = (left * scale, top * scale, right * scale, bottom * scale), (right - left) // 5
        level = [each for each in face.fragments if area[1] < (each.top + each.bottom) / 2 < area[3]]
        glyphs = [glyph for each in level for glyph in each.glyphs if glyph[0] not in f"{_TICK_LIKE} "]
        # 口 and 回 are square too, but OCR reads them.
        is_unread = sum(_share_under(glyph, area) for glyph in glyphs) < 0.4
        if is_unread and any(glyph[0].isalpha() and 0 < glyph[2] - area[2] < _REACH * size * scale for glyph in glyphs):
            for each in level:
                each.glyphs = [glyph for glyph in each.glyphs if not area[0] < (glyph[1] + glyph[2]) / 2 < area[2]]
            put_box(Box(area, bool(ink[top + rim : bottom - rim, left + rim : right - rim].mean() > _TICK_INK)), face)
    face.fragments = [fragment for fragment in face.fragments if fragment.glyphs]


def _squares(ink: Image, size: float) -> Iterator[tuple[int, int, int, int]]:
    """In pixels, those of about a character's size that have four straight sides."""
    side = max(5, round(_SMALLEST * size))
    across, down = (cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones(shape, np.uint8)) for shape in ((1, side), (side, 1)))
    for x, y, width, height, _ in cv2.connectedComponentsWithStats(cv2.max(across, down))[2][1:].tolist():
        if max(width, height) <= _LARGEST * size:
            frame = np.s_[y : y + height, x : x + width]
            rows = y + np.flatnonzero(across[frame].mean(axis=1) > _WHOLE_SIDE)
            columns = x + np.flatnonzero(down[frame].mean(axis=0) > _WHOLE_SIDE)
            if len(rows) and len(columns) and min(np.ptp(rows), np.ptp(columns)) >= side:
                yield int(columns[0]), int(rows[0]), int(columns[-1]) + 1, int(rows[-1]) + 1


def _share_under(glyph: Glyph, area: Rectangle) -> float:
    return share_within(area, (glyph[1], area[1], glyph[2], area[3]))
