"""Draws an OFD page's text, lines and pictures on a PDF page, each in its place."""

import re
from collections.abc import Callable, Iterator
from itertools import repeat
from typing import TypeAlias

import lxml.etree
import pymupdf

from core.characters import is_wide

Element: TypeAlias = lxml.etree._Element

POINTS_A_MILLIMETRE = 72 / 25.4
_LATIN, _CHINESE = "helv", "china-s"
_HELVETICA = pymupdf.Font(_LATIN)
_ESCAPED = re.compile(r"\\(?:u|0x)?([\dA-Fa-f]{4})")
_SEGMENT = re.compile(r"([SMLQBAC])([^SMLQBAC]*)")
_PATH_OPERATORS = {"S": "m", "M": "m", "L": "l", "Q": "v", "B": "c", "A": "l", "C": "h"}
_WIDEST = 1.15  # of a character's own width: a longer step leaves a gap


def numbers(written: str) -> list[float]:
    return [float(number) for number in written.split()]


def draw(
    page: pymupdf.Page, objects: list[tuple[Element, pymupdf.Matrix]], picture: Callable[[str | None], bytes]
) -> None:
    to_points = pymupdf.Matrix(POINTS_A_MILLIMETRE, POINTS_A_MILLIMETRE)
    operators = []
    for each, matrix in objects:
        if each.tag.endswith("ImageObject"):
            area = pymupdf.Rect(0, 0, 1, 1) * matrix * to_points
            page.insert_image(area, stream=picture(each.get("ResourceID")), keep_proportion=False)
            continue
        place = " ".join(f"{value:.4f}" for value in matrix * to_points * page.transformation_matrix)
        shape = "\n".join(_text(each)) if each.tag.endswith("TextObject") else _path(each)
        operators.append(f"q {place} cm {_colour(each, 'Fill')} rg {_colour(each, 'Stroke')} RG\n{shape}\nQ")
    for font in (_LATIN, _CHINESE):
        page.insert_font(font)
    document, stream = page.parent, page.parent.get_new_xref()
    document.update_object(stream, "<<>>")
    document.update_stream(stream, page.read_contents() + "\n".join(["", *operators]).encode())
    page.set_contents(stream)


def _colour(element: Element, use: str) -> str:
    """As it looks on white paper."""
    colour = element.find(f"{{*}}{use}Color")
    written = "" if colour is None else colour.get("Value", "")
    levels = [int(level[1:], 16) if level[0] == "#" else float(level) for level in written.split()] or [0]
    if len(levels) == 4:
        levels = [(255 - ink) * (255 - levels[3]) / 255 for ink in levels[:3]]
    opacity = float(element.get("Alpha", 255)) / 255 * float(255 if colour is None else colour.get("Alpha", 255)) / 255
    return " ".join(f"{1 - (1 - level / 255) * opacity:.3f}" for level in (levels * 3)[:3])


def _text(element: Element) -> Iterator[str]:
    """The file's fonts are not used, so each character is fitted to the step that the file gives it."""
    size, stretch = float(element.get("Size", 4)), float(element.get("HScale", 1))
    x = y = 0.0
    for code in element.iterfind("{*}TextCode"):
        x, y = float(code.get("X", x)), float(code.get("Y", y))
        text = _ESCAPED.sub(lambda escape: chr(int(escape[1], 16)), code.text or "")
        for character, across, down in zip(text, _steps(code, "DeltaX"), _steps(code, "DeltaY"), strict=False):
            latin = character.encode("cp1252", "ignore") if character < "\u0100" else b""
            width = _HELVETICA.glyph_advance(ord(character)) if latin else 1
            usual = size * stretch * (width if latin or is_wide(character) else 0.5)
            step = across if across is not None else 0 if down else usual
            fitted = step if 0 < step < max(usual * _WIDEST, 0.62 * size if latin else 0) else usual
            shown = (latin or character.encode("utf-16-be", "replace")).hex()
            place = f"{fitted / size / (width or 1):.4f} 0 0 -1 {x:.3f} {y:.3f} Tm"
            yield f"BT /{_LATIN if latin else _CHINESE} {size:.3f} Tf {place} <{shown}> Tj ET"
            x, y = x + step, y + (down or 0)


def _steps(code: Element, name: str) -> Iterator[float | None]:
    """ "g 3 4.2" stands for three steps of 4.2."""
    written = iter(code.get(name, "").split())
    for step in written:
        count, step = (int(next(written, "0")), next(written, "0")) if step == "g" else (1, step)
        yield from repeat(float(step), count)
    yield from repeat(None)


def _path(element: Element) -> str:
    segments = []
    for kind, written in _SEGMENT.findall(element.findtext("{*}AbbreviatedData") or ""):
        points = numbers(written)[-2 if kind == "A" else 0 :]  # an arc is drawn as its chord
        segments.append(" ".join([*(f"{value:.3f}" for value in points), _PATH_OPERATORS[kind]]))
    is_filled = element.get("Fill") == "true" and element.find("{*}FillColor") is not None
    is_stroked = element.get("Stroke") != "false"
    paint = "B" if is_filled and is_stroked else "f" if is_filled else "S" if is_stroked else "n"
    return f"{float(element.get('LineWidth', 0.353)):.3f} w {' '.join(segments)} {paint}"
