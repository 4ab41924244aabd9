"""The text that a PDF page visibly shows, without watermarks, overprinting or stray spaces."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import islice, pairwise
from statistics import median
from typing import Any

import pymupdf

from core.characters import is_wide, raised, with_ideographs
from ingestion.reading import garbled_text
from ingestion.reading.pdf.check_boxes import add_check_boxes
from ingestion.reading.pdf.drawings import Drawings, read_drawings
from ingestion.reading.pdf.fragment_joining import as_justified, without_letter_spacing
from ingestion.reading.pdf.geometry import Face, Fragment, Glyph, Rectangle, Transform, trimmed
from ingestion.reading.pdf.spacing import needs_space
from ingestion.reading.symbols import from_symbol_font

Raw = dict[str, Any]

_PAINTED = 16 | 32  # filled or stroked
_WIDE_GAP = 0.8  # of the font size
_PALE, _WHITE = 0.62, 0.96
_VIVID = 80  # between a colour's strongest and weakest primary, of 255
_LARGEST_HEADING = 3.5  # times the body's size
_SMALLEST = 1.5  # points
_SAME_DIRECTION = 3  # degrees
_FEWEST_STACKED = 12  # characters


@dataclass(slots=True)
class TextLayer:
    face: Face
    drawings: Drawings
    garbled: list[Fragment] = field(default_factory=list)
    hidden: int = 0  # characters


def read_text_layer(page: pymupdf.Page) -> TextLayer:
    raw = page.get_text("rawdict", flags=pymupdf.TEXT_PRESERVE_WHITESPACE | pymupdf.TEXT_MEDIABOX_CLIP)
    lines = [line for block in raw["blocks"] for line in block.get("lines", ())]
    for line in lines:
        line["angle"] = math.degrees(math.atan2(line["dir"][1], line["dir"][0]))
        for span in line["spans"]:
            span["text"] = _span_text(span)
    angle = _main_direction(lines, page.rotation)
    unrotated = page.rect * page.derotation_matrix
    to_upright = Transform.upright(angle, unrotated.width, unrotated.height)
    _, _, width, height = to_upright.rectangle(tuple(unrotated))
    turn = Transform._make(page.rotation_matrix[index] for index in range(6))
    to_fractions = Transform(1 / page.rect.width, 0, 0, 1 / page.rect.height)
    face = Face(width, height, to_upright.inverse().then(turn).then(to_fractions))
    layer = TextLayer(face, read_drawings(page, to_upright, face))
    drawn_fonts = _drawn_fonts(page)
    for span in (span for line in lines for span in line["spans"] if span["font"] in drawn_fonts):
        # Such glyphs paint themselves, and so are reported as unpainted.
        span.update({} if span["char_flags"] & _PAINTED else {"char_flags": _PAINTED, "alpha": 255})
    unmapped = {font for font, is_mapped in drawn_fonts.items() if not is_mapped}
    _Collector(layer, to_upright, angle, _garbled_fonts(lines) | unmapped).collect(lines)
    add_check_boxes(page, to_upright, face, layer.drawings)
    if _is_set_vertically(lines):
        for fragment in face.fragments:
            fragment.glyphs = [(character, left, right, ("doubtful",)) for character, left, right, _ in fragment.glyphs]
    return layer


def _is_set_vertically(lines: list[Raw]) -> bool:
    """Most characters stand alone, each under the one before. Read across, they make words that nobody wrote."""
    texts = ["".join(span["text"] for span in line["spans"]).strip() for line in lines]
    alone = [line["bbox"] for line, text in zip(lines, texts, strict=True) if len(text) == 1 and is_wide(text)]
    stacked = sum(
        abs(lower[0] - upper[0]) < 1 and abs(lower[1] - upper[3]) < (upper[3] - upper[1]) / 2
        for upper, lower in pairwise(alone)
    )
    return stacked > max(_FEWEST_STACKED, sum(map(len, texts)) / 2)


def _span_text(span: Raw) -> str:
    text = with_ideographs(from_symbol_font("".join([char["c"] for char in span["chars"]]), span["font"]))
    return raised(text) if span["flags"] & pymupdf.TEXT_FONT_SUPERSCRIPT else text


def _main_direction(lines: list[Raw], rotation: int) -> int:
    weights: Counter[int] = Counter()
    for line in lines:
        quarter = round(line["angle"] / 90)
        if abs(line["angle"] - 90 * quarter) < _SAME_DIRECTION:
            weights[90 * quarter % 360] += sum(len(span["text"]) for span in line["spans"])
    return max(weights, key=weights.__getitem__, default=-rotation % 360)


def _garbled_fonts(lines: list[Raw]) -> set[str]:
    texts = defaultdict(list)
    for line in lines:
        for span in line["spans"]:
            texts[span["font"]].append(span["text"])
    return {font for font, parts in texts.items() if garbled_text.is_garbled("".join(parts)[:400])}


def _drawn_fonts(page: pymupdf.Page) -> dict[str, bool]:
    """Type 3 fonts, and whether each has a map to Unicode. Without one, its codes are only a guess."""
    return {
        known_as: page.parent.xref_get_key(xref, "ToUnicode")[0] != "null"
        for xref, _, kind, name, *_ in page.get_fonts()
        if kind == "Type3" and xref
        for known_as in (name, f"Type3 ({xref} 0 R)")
    }


def _tracking(spans: list[Raw]) -> float:
    """The gap left after every character, in font sizes, where Chinese is set on a wide grid."""
    characters = islice(
        ((char, span["size"]) for span in spans for char in span["chars"] if not char["synthetic"]), 200
    )
    gaps = [
        (after["bbox"][0] - before["bbox"][2]) / size
        for (before, size), (after, _) in pairwise(characters)
        if before["origin"][1] == after["origin"][1] and min(before["c"], after["c"]) >= "一"
    ]
    return gap if len(gaps) >= 8 and 0.3 < (gap := median(gaps)) < 1.3 else 0


def _comes_next(before: Raw, span: Raw) -> bool:
    return bool(
        abs(before["origin"][1] - span["origin"][1]) < 1
        and before["bbox"][2] < span["bbox"][0] + 1
        and before["size"] == span["size"]
    )


def _lightness(span: Raw) -> float:
    red, green, blue = (span["color"] >> shift & 0xFF for shift in (16, 8, 0))
    return float(1 - (1 - (0.3 * red + 0.59 * green + 0.11 * blue) / 255) * span["alpha"] / 255)


@dataclass(slots=True)
class _Printed:
    """What is already on a baseline."""

    right: float = -math.inf
    glyphs: list[Glyph] = field(default_factory=list)

    def has(self, character: str, left: float, right: float) -> bool:
        """Bold is often faked by printing a character again a hair's breadth away."""
        reach = min(0.4 * (right - left), 1.5)
        return any(glyph[0] == character and abs(glyph[1] - left) < reach for glyph in reversed(self.glyphs))


class _Collector:
    def __init__(self, layer: TextLayer, to_upright: Transform, angle: int, garbled_fonts: set[str]) -> None:
        self.layer = layer
        self.to_upright = to_upright
        self.angle = angle
        self.garbled_fonts = garbled_fonts
        self.baselines: dict[int, _Printed] = {}

    def collect(self, lines: list[Raw]) -> None:
        spans = [span for line in lines for span in line["spans"] if span["text"].strip()]
        ink = [span for span in spans if _lightness(span) < _PALE]
        self.body_size = median(span["size"] for span in ink) if ink else math.inf
        self.ink = [span["bbox"] for span in ink]
        self.repeats = Counter(span["text"] for span in spans)
        self.tracking = _tracking(ink) if self.angle == 0 else 0
        level: list[list[Raw]] = []
        sideways = []
        for line in lines:
            turn = abs((line["angle"] - self.angle + 180) % 360 - 180)
            shown = [span for span in line["spans"] if span["chars"] and self._is_shown(span)]
            if shown and turn < _SAME_DIRECTION:
                if level and self.angle == 0 and _comes_next(level[-1][-1], shown[0]):
                    level[-1] += shown
                else:
                    level.append(shown)
            elif shown and abs(turn - 90) < _SAME_DIRECTION:
                sideways.append((line, shown))
        for spans in level:
            self._add_line(spans)
        self._add_sideways(sideways)

    def _is_shown(self, span: Raw) -> bool:
        lightness = _lightness(span)
        painted = span["char_flags"] & _PAINTED and span["alpha"] and span["size"] >= _SMALLEST
        if painted and lightness < _PALE:
            # A watermark's paleness may lie in a layer that its text does not report. Its size gives it away.
            return span["size"] < 1.8 * self.body_size or not self._lies_over_body(span)
        if (
            painted
            and span["alpha"] == 255
            and self.layer.drawings.is_dark_behind(self.to_upright.rectangle(span["bbox"]))
        ):
            return True
        if not painted or lightness > _WHITE:
            self.layer.hidden += len(span["text"].strip())
            return False
        return not (self._is_watermark(span) or self._lies_over_body(span))

    def _is_watermark(self, span: Raw) -> bool:
        """Pale words clear of the body may as well be a coloured title, or a value picked out in colour."""
        levels = span["color"].to_bytes(3)
        is_opaque, is_large = span["alpha"] == 255, span["size"] > 1.6 * self.body_size
        is_vivid = is_opaque and max(levels) - min(levels) > _VIVID
        if self.repeats[span["text"]] >= 3 and len(span["text"].strip()) > 1:
            return is_large or not is_vivid
        heads_page = is_opaque and sum(ink[1] < span["bbox"][1] for ink in self.ink) <= min(2, len(self.ink) - 1)
        largest_heading = (_LARGEST_HEADING if is_vivid else 2) * self.body_size
        return is_large and not heads_page and (not is_opaque or span["size"] > largest_heading)

    def _lies_over_body(self, span: Raw) -> bool:
        x0, y0, x1, y1 = span["bbox"]
        y0, y1 = y0 + (y1 - y0) * 0.25, y1 - (y1 - y0) * 0.25
        return any(
            min(x1, ink[2]) - max(x0, ink[0]) > 0.9 * span["size"]
            and ink[1] < y1
            and ink[3] > y0
            and ink[3] - ink[1] < 2 * self.body_size
            for ink in self.ink
            if ink is not span["bbox"]
        )

    def _add_line(self, spans: list[Raw]) -> None:
        """Cut a line at its wide gaps, which may be the gutter between columns or cells."""
        main = max(spans, key=lambda span: len(span["text"].strip()))
        size, pitch = main["size"], main["size"] * (1 + self.tracking)
        x, y = main["origin"]
        baseline = self.to_upright.rectangle((x, y, x, y))[1]
        nearby = (self.baselines.get(round(baseline) + step) for step in (0, -1, 1))
        printed = next(filter(None, nearby), None) or self.baselines.setdefault(round(baseline), _Printed())
        groups: list[list[Glyph]] = [[]]
        garbled_from: list[float] = []
        for span in spans:
            is_garbled = span["font"] in self.garbled_fonts or garbled_text.has_undecoded(span["text"])
            self._add_span(span, printed, groups)
            if is_garbled and span["text"].strip() and groups[-1]:
                garbled_from.append(self.to_upright.rectangle(span["bbox"])[0])
                garbled_from.append(self.to_upright.rectangle(span["bbox"])[2])
        for glyphs in as_justified([glyphs for glyphs in map(trimmed, groups) if glyphs]):
            fragment = Fragment(without_letter_spacing(glyphs), baseline - 0.88 * size, baseline + 0.2 * size, pitch)
            self.layer.drawings.mark_struck(fragment)
            extents = zip(garbled_from[::2], garbled_from[1::2], strict=True)
            is_garbled = any(left < fragment.right and right > fragment.left for left, right in extents)
            (self.layer.garbled if is_garbled else self.layer.face.fragments).append(fragment)

    def _add_span(self, span: Raw, printed: _Printed, groups: list[list[Glyph]]) -> None:
        size, glyphs = span["size"], groups[-1]
        is_level = self.angle == 0
        for character, char in zip(span["text"], span["chars"], strict=True):
            left, _, right, _ = char["bbox"] if is_level else self.to_upright.rectangle(char["bbox"])
            if char["synthetic"] or (right < printed.right + 1.5 and printed.has(character, left, right)):
                continue
            if glyphs and (gap := (left - glyphs[-1][2]) / size) > 0.14:
                if is_wide(character + glyphs[-1][0]):
                    gap = (gap - self.tracking) / (1 + self.tracking) ** 2
                if gap > _WIDE_GAP:
                    groups.append(glyphs := [])
                elif needs_space(glyphs[-1][0], character, gap):
                    glyphs.append((" ", glyphs[-1][2], left, ()))
            glyphs.append(glyph := (character, left, right, ()))
            printed.glyphs.append(glyph)
            if right > printed.right:
                printed.right = right

    def _add_sideways(self, lines: list[tuple[Raw, list[Raw]]]) -> None:
        """Text on its side is a column's heading within the body, and a printer's note in the margin."""
        face = self.layer.face
        left = min([f.left for f in face.fragments] + [rule.at for rule in face.verticals], default=0)
        right = max([f.right for f in face.fragments] + [rule.at for rule in face.verticals], default=face.width)
        for line, spans in lines:
            box: Rectangle = self.to_upright.rectangle(line["bbox"])
            glyphs = trimmed([(character, box[0], box[2], ()) for span in spans for character in span["text"]])
            if glyphs and box[2] > left and box[0] < right:
                face.fragments.append(Fragment(glyphs, box[1], box[3], spans[0]["size"]))
