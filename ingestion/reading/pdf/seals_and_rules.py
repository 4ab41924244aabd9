"""Finds what is not text in a page image: red seals and the rules of tables."""

import cv2
import numpy as np
from numpy.typing import NDArray

from ingestion.reading.pdf.geometry import Fragment, Rectangle, Rule, in_rows

Image = NDArray[np.uint8]  # rows, columns, then blue, green and red


def lift_seals(image: Image) -> tuple[Image, list[Rectangle]]:
    """Red ink vanishes in the red channel and black text stays. Red headings are left, being wide and low."""
    blue, green, red = cv2.split(image)
    redness = cv2.subtract(red, cv2.max(blue, green))
    side = min(image.shape[:2])
    reach = max(3, side // 120)
    inked = cv2.morphologyEx((redness > 45).astype(np.uint8), cv2.MORPH_CLOSE, np.ones((reach, reach), np.uint8))
    outlines, _ = cv2.findContours(inked, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    seals: list[Rectangle] = []
    image = image.copy()
    for x, y, width, height in map(cv2.boundingRect, outlines):
        if (
            min(width, height) > 0.055 * side
            and 0.55 < width / height < 1.8
            and max(width, height) < 0.9 * max(image.shape)
        ):
            area = np.s_[max(0, y - reach) : y + height + reach, max(0, x - reach) : x + width + reach]
            is_ink = (redness[area] > 20) & (red[area] > 140)
            image[area] = np.where(is_ink, 255, red[area])[..., None]
            seals.append((x, y, x + width, y + height))
    return image, seals


def unread_ink(image: Image, scale: float, text: list[Fragment]) -> list[Fragment]:
    """A smudge or handwriting in a line, which OCR passed over. Left unmarked, the line would read as whole."""
    found = []
    for row in in_rows(text):
        size, top, bottom = row[0].size, row[0].top, row[0].bottom
        band = image[max(0, round((top + 0.35 * size) / scale)) : round((bottom - 0.45 * size) / scale), :, 1]
        for before, after in zip(row, [*row[1:], None], strict=True):
            left, right = before.right + 0.4 * size, after.left - 0.4 * size if after else before.right + 3 * size
            gap = band[:, round(left / scale) : max(0, round(right / scale))]
            line = band[:, max(0, round(before.left / scale)) : round(before.right / scale)]
            if right - left > size and gap.size and line.size:
                is_dark = gap < np.percentile(line, 90) - 40
                # A rule or a row of dots is dark at one height only.
                if (is_dark.mean(axis=0) > 0.5).mean() > 0.3:
                    found.append(Fragment([("\ufffd", left, right, ("ocr", "doubtful"))], top, bottom, size))
    return found


def ink_of(image: Image) -> Image:
    """1 where the page is darker than around it, and 0 elsewhere."""
    grey = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
    return np.asarray(cv2.adaptiveThreshold(grey, 1, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV, 25, 14))


def find_rules(image: Image, scale: float, text: list[Fragment]) -> tuple[list[Rule], list[Rule]]:
    """Horizontal and vertical, in points. A rule is longer than any stroke of a character."""
    ink = ink_of(image)
    size = float(np.median([fragment.size for fragment in text])) if text else 12
    return _rules(ink, scale, 2.5 * size), _rules(np.ascontiguousarray(ink.T), scale, 1.35 * size)


def _rules(ink: cv2.typing.MatLike, scale: float, shortest: float) -> list[Rule]:
    thickened = cv2.dilate(ink, np.ones((3, 1), np.uint8))
    straight = cv2.morphologyEx(thickened, cv2.MORPH_OPEN, np.ones((1, max(3, round(shortest / scale))), np.uint8))
    _, _, shapes, centres = cv2.connectedComponentsWithStats(straight)
    return [
        Rule(float(centre[1]) * scale, int(x) * scale, int(x + width) * scale)
        for (x, _, width, _, area), centre in zip(shapes[1:], centres[1:], strict=True)
        if area / width * scale < 4
    ]
