"""A PDF page's lines, shading and pictures, as far as they bear on its text."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field
from typing import Any

import pymupdf

from ingestion.reading.pdf.geometry import Face, Fragment, Rectangle, Rule, Transform, share_within

_THIN = 3.0
_DARK = 0.75
_CHARACTER_SIZED = 30  # points


@dataclass(frozen=True, slots=True)
class Shape:
    """A drawing about the size of a character: a check box, or its tick."""

    area: Rectangle
    is_closed: bool
    is_outline: bool
    is_paper: bool  # a white fill, and no more


@dataclass(slots=True)
class Drawings:
    horizontals: list[Rule]
    dark: list[Rectangle] = field(default_factory=list)
    pictures: list[Rectangle] = field(default_factory=list)
    small: list[Shape] = field(default_factory=list)
    curves: int = 0  # many of them and no text is text turned into outlines

    def is_dark_behind(self, rectangle: Rectangle) -> bool:
        return any(share_within(rectangle, behind) > 0.5 for behind in (*self.dark, *self.pictures))

    def mark_struck(self, fragment: Fragment) -> None:
        """A line through the middle of words, and ending with them, is a printed deletion."""
        height, size = fragment.bottom - fragment.top, fragment.size
        if not self.horizontals:
            return
        first = bisect_left(self.horizontals, (fragment.top + 0.35 * height,))
        for rule in self.horizontals[first : bisect_right(self.horizontals, (fragment.top + 0.68 * height,))]:
            if (
                rule.end - rule.start > 0.7 * size
                and rule.start > fragment.left - size
                and rule.end < fragment.right + size
            ):
                fragment.glyphs = [
                    (character, left, right, ("revised",) if rule.start < (left + right) / 2 < rule.end else marks)
                    for character, left, right, marks in fragment.glyphs
                ]


def read_drawings(page: pymupdf.Page, to_upright: Transform, face: Face) -> Drawings:
    """Also gives the face its rules."""
    drawings = Drawings(face.horizontals)
    drawings.pictures = [to_upright.rectangle(picture["bbox"]) for picture in page.get_image_info()]
    for path in page.get_cdrawings():
        items, fill = path["items"], path.get("fill")
        lightness = sum(fill) / len(fill) if fill else 1
        whole = to_upright.rectangle(path["rect"])
        drawings.curves += sum(item[0] in ("c", "l") for item in items) if fill and len(items) > 4 else 0
        if max(whole[2] - whole[0], whole[3] - whole[1]) < _CHARACTER_SIZED and not _is_thin(whole):
            drawings.small.append(_shape(path, whole, lightness))
        if lightness < _DARK:
            drawings.dark.append(whole)
        if "s" in path["type"]:
            _add_outline(items, to_upright, face)
        elif lightness < 0.98 or _is_thin(whole):
            rectangles = [to_upright.rectangle(pymupdf.Rect(item[1]).normalize()) for item in items if item[0] == "re"]
            if len(rectangles) == 2 and share_within(*rectangles) * share_within(*rectangles[::-1]) > 0.7:
                _add_outline(items[:1], to_upright, face)  # a frame: one rectangle less another
            for rectangle in rectangles or [whole]:
                _add_rule(rectangle, face)
    face.horizontals.sort()
    return drawings


def _shape(path: dict[str, Any], area: Rectangle, lightness: float) -> Shape:
    kinds = [item[0] for item in path["items"]]
    lines = [item[1:] for item in path["items"] if item[0] == "l"]
    is_upright = all(min(abs(start[0] - end[0]), abs(start[1] - end[1])) < 0.5 for start, end in lines)
    # A square, a square with round corners or a circle; a frame may be one of them less a smaller one.
    goes_round = bool({"re", "qu"} & set(kinds)) or kinds.count("c") >= 4 or kinds in (["l"] * 3, ["l"] * 4)
    is_stroked = "s" in path["type"]
    is_outline = (is_stroked and lightness >= _DARK) or kinds == ["re", "re"]
    return Shape(area, is_upright and goes_round, is_outline, not is_stroked and lightness > 0.9)


def _add_outline(items: list[tuple], to_upright: Transform, face: Face) -> None:  # type: ignore[type-arg]
    for kind, *shape in items:
        if kind == "l":
            _add_rule(to_upright.rectangle(pymupdf.Rect(*shape).normalize()), face)
        elif kind in ("re", "qu"):
            outline = pymupdf.Rect(shape[0]) if kind == "re" else pymupdf.Quad(shape[0]).rect
            x0, y0, x1, y1 = to_upright.rectangle(outline.normalize())
            for side in ((x0, y0, x1, y0), (x0, y1, x1, y1), (x0, y0, x0, y1), (x1, y0, x1, y1)):
                _add_rule(side, face)


def _is_thin(rectangle: Rectangle) -> bool:
    return min(rectangle[2] - rectangle[0], rectangle[3] - rectangle[1]) <= _THIN


def _add_rule(rectangle: Rectangle, face: Face) -> None:
    x0, y0, x1, y1 = rectangle
    if y1 - y0 <= _THIN < x1 - x0:
        face.horizontals.append(Rule((y0 + y1) / 2, x0, x1))
    elif x1 - x0 <= _THIN < y1 - y0:
        face.verticals.append(Rule((x0 + x1) / 2, y0, y1))
