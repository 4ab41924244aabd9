"""Puts ☐ or ☑ in a page's text for each check box: a form's field, a drawn square, or a typed one ticked by hand."""

from dataclasses import dataclass

import pymupdf

from ingestion.reading.pdf.drawings import Drawings, Shape
from ingestion.reading.pdf.geometry import Face, Fragment, Glyph, Rectangle, Transform, share_within, trimmed
from ingestion.reading.symbols import EMPTY_BOXES, TICKED, TICKS, check_box

_SMALLEST, _LARGEST = 6, 22  # points
_MARKS = TICKS + "●■◆★•"
_FIELDS = (pymupdf.PDF_WIDGET_TYPE_CHECKBOX, pymupdf.PDF_WIDGET_TYPE_RADIOBUTTON)
_REACH = 3  # font sizes between a box and its words


@dataclass(frozen=True, slots=True)
class Box:
    area: Rectangle
    is_ticked: bool


def add_check_boxes(page: pymupdf.Page, to_upright: Transform, face: Face, drawings: Drawings) -> None:
    boxes = [Box(to_upright.rectangle(field.rect), _is_on(field)) for field in page.widgets(_FIELDS)]
    for shape in sorted(filter(_is_square, drawings.small), key=lambda shape: shape.area[0] - shape.area[2]):
        if not any(_holds(box.area, shape.area) for box in boxes) and (box := _drawn_box(shape, face, drawings)):
            boxes.append(box)
    for box in boxes:
        put_box(box, face)
    _tick_typed_boxes(face, drawings)
    face.fragments = [fragment for fragment in face.fragments if fragment.glyphs]


def _is_on(field: pymupdf.Widget) -> bool:
    """The buttons of a group share one value, so each one's own appearance says whether it is the one chosen."""
    kind, state = field.parent.parent.xref_get_key(field.xref, "AS")
    return (state.lstrip("/") if kind == "name" else field.field_value) not in ("Off", "", None, False)


def _is_square(shape: Shape) -> bool:
    width, height = shape.area[2] - shape.area[0], shape.area[3] - shape.area[1]
    return shape.is_closed and _SMALLEST <= width <= _LARGEST and 0.8 < height / width < 1.25


def _holds(area: Rectangle, inner: Rectangle) -> bool:
    return area[0] < (inner[0] + inner[2]) / 2 < area[2] and area[1] < (inner[1] + inner[3]) / 2 < area[3]


def _area(glyph: Glyph, fragment: Fragment) -> Rectangle:
    return glyph[1], fragment.top, glyph[2], fragment.bottom


def _level_with(area: Rectangle, face: Face) -> list[Fragment]:
    return [each for each in face.fragments if each.glyphs and area[1] < (each.top + each.bottom) / 2 < area[3]]


def _inside(area: Rectangle, face: Face) -> str:
    glyphs = ((glyph, each) for each in _level_with(area, face) for glyph in each.glyphs)
    return "".join(glyph[0] for glyph, each in glyphs if _holds(area, _area(glyph, each))).strip()


def _has_drawn_tick(area: Rectangle, drawings: Drawings) -> bool:
    """A stroke across the box, or a smaller shape within it. A second outline of the box is neither."""
    return any(
        (_holds(area, shape.area) or _holds(shape.area, area))
        and not shape.is_paper
        and (not shape.is_closed or share_within(area, shape.area) < 0.6)
        for shape in drawings.small
    )


def _drawn_box(shape: Shape, face: Face, drawings: Drawings) -> Box | None:
    """Not a frame round a character, a solid bullet, or a square with no words on its line."""
    inside, is_marked = _inside(shape.area, face), _has_drawn_tick(shape.area, drawings)
    is_box = (shape.is_outline or is_marked) and all(character in _MARKS for character in inside)
    has_words = any(any(character.isalpha() for character in each.text) for each in _level_with(shape.area, face))
    return Box(shape.area, bool(inside) or is_marked) if is_box and has_words else None


def put_box(box: Box, face: Face) -> None:
    """In the line of the words beside it, in place of whatever its appearance drew."""
    left, top, right, bottom = box.area
    level = _level_with(box.area, face)
    for fragment in level:
        kept = [glyph for glyph in fragment.glyphs if not _is_appearance(glyph, fragment, box.area)]
        fragment.glyphs = trimmed(kept)
    glyph: Glyph = (check_box(box.is_ticked), left, right, ())
    near = [each for each in level if each.glyphs and left < each.right and each.left - right < _REACH * each.size]
    if not near:
        face.fragments.append(Fragment([glyph], top, bottom, min((each.size for each in level), default=bottom - top)))
        return
    host = min(near, key=lambda each: each.left)
    space: list[Glyph] = [(" ", right, host.left, ())] if host.left > right and host.text[0].isascii() else []
    host.glyphs = sorted([*host.glyphs, glyph, *space], key=lambda each: each[1] + each[2])


def _is_appearance(glyph: Glyph, fragment: Fragment, area: Rectangle) -> bool:
    is_sign = glyph[0] in _MARKS + EMPTY_BOXES or len(fragment.glyphs) == 1
    return is_sign and _holds(area, _area(glyph, fragment))


def _tick_typed_boxes(face: Face, drawings: Drawings) -> None:
    for fragment in face.fragments:
        for glyph in [glyph for glyph in fragment.glyphs if glyph[0] in EMPTY_BOXES]:
            area = _area(glyph, fragment)
            if any(character in TICKS for character in _inside(area, face)) or _has_drawn_tick(area, drawings):
                fragment.glyphs = [(TICKED, *glyph[1:]) if each is glyph else each for each in fragment.glyphs]
                for other in _level_with(area, face):
                    other.glyphs = [
                        each for each in other.glyphs if not (each[0] in TICKS and _holds(area, _area(each, other)))
                    ]
