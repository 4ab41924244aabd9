"""What stands on one page, turned upright and measured in points from the top left."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple, Protocol, TypeVar

from ingestion.reading import boxes
from ingestion.reading.blocks import Run, Table
from ingestion.reading.types import MarkKind

Rectangle = tuple[float, float, float, float]
Glyph = tuple[str, float, float, tuple[MarkKind, ...]]  # a character, its left and right, and its marks


class Transform(NamedTuple):
    a: float = 1
    b: float = 0
    c: float = 0
    d: float = 1
    e: float = 0
    f: float = 0

    @classmethod
    def upright(cls, degrees: float, width: float, height: float) -> "Transform":
        """Levels text that runs at an angle, keeping the page's corner at the origin."""
        cos, sin = round(math.cos(math.radians(degrees)), 9), round(math.sin(math.radians(degrees)), 9)
        turn = cls(cos, -sin, sin, cos)
        left, top, _, _ = turn.rectangle((0, 0, width, height))
        return turn._replace(e=-left, f=-top)

    def then(self, other: "Transform") -> "Transform":
        a, b, c, d, e, f = self
        p, q, r, s, t, u = other
        return Transform(
            a * p + b * r, a * q + b * s, c * p + d * r, c * q + d * s, e * p + f * r + t, e * q + f * s + u
        )

    def inverse(self) -> "Transform":
        a, b, c, d, e, f = self
        scale = a * d - b * c
        return Transform(*(value / scale for value in (d, -b, -c, a, c * f - d * e, b * e - a * f)))

    def rectangle(self, rectangle: Sequence[float]) -> Rectangle:
        a, b, c, d, e, f = self
        x0, y0, x1, y1 = rectangle
        if not b and not c and a > 0 < d:
            return a * x0 + e, d * y0 + f, a * x1 + e, d * y1 + f
        xs = a * x0 + c * y0, a * x1 + c * y0, a * x0 + c * y1, a * x1 + c * y1
        ys = b * x0 + d * y0, b * x1 + d * y0, b * x0 + d * y1, b * x1 + d * y1
        return min(xs) + e, min(ys) + f, max(xs) + e, max(ys) + f


class Rule(NamedTuple):
    """A straight line: where it lies across its direction, and its extent along it."""

    at: float
    start: float
    end: float


@dataclass(slots=True)
class Fragment:
    """Characters side by side with no wide gap."""

    glyphs: list[Glyph]
    top: float
    bottom: float
    size: float

    @property
    def left(self) -> float:
        return self.glyphs[0][1]

    @property
    def right(self) -> float:
        return self.glyphs[-1][2]

    @property
    def text(self) -> str:
        return "".join([glyph[0] for glyph in self.glyphs])

    @property
    def rectangle(self) -> Rectangle:
        return self.left, self.top, self.right, self.bottom


@dataclass(slots=True)
class Face:
    """A page as its text layer or OCR gives it, character by character."""

    width: float
    height: float
    to_image: Transform  # to fractions of the page image
    fragments: list[Fragment] = field(default_factory=list)
    horizontals: list[Rule] = field(default_factory=list)
    verticals: list[Rule] = field(default_factory=list)
    scanned: bool = False


@dataclass(slots=True, eq=False)
class Piece:
    """A fragment once its characters are packed, so that a long document stays small in memory."""

    runs: list[Run]
    text: str
    left: float
    top: float
    right: float
    bottom: float
    size: float


@dataclass(slots=True, eq=False)
class Grid:
    table: Table
    page: int
    edges: list[float]
    left: float
    top: float
    right: float
    bottom: float


@dataclass(slots=True)
class Sheet:
    number: int
    width: float
    height: float
    pieces: list[Piece]
    grids: list[Grid]
    horizontals: list[Rule]
    scanned: bool


class Placed(Protocol):
    @property
    def left(self) -> float: ...
    @property
    def right(self) -> float: ...
    @property
    def top(self) -> float: ...
    @property
    def bottom(self) -> float: ...


P = TypeVar("P", bound=Placed)


def packed(fragment: Fragment, page: int, to_image: Transform) -> Piece:
    runs = []
    a, b, c, d, e, f = to_image
    # Of a character's corners, those that lie leftmost and topmost in the image, and their opposites.
    low_x, high_x = sorted((c * fragment.top + e, c * fragment.bottom + e))
    low_y, high_y = sorted((d * fragment.top + f, d * fragment.bottom + f))
    for marks, group in groupby(fragment.glyphs, key=itemgetter(3)):
        characters, lefts, rights, _ = zip(*group, strict=True)
        (x0, x1), (y0, y1) = ((lefts, rights) if slope >= 0 else (rights, lefts) for slope in (a, b))
        records = boxes.records(
            page,
            [a * side + low_x for side in x0],
            [b * side + low_y for side in y0],
            [a * side + high_x for side in x1],
            [b * side + high_y for side in y1],
        )
        runs.append(Run("".join(characters), marks, page, records))
    text = "".join([run.text for run in runs])
    return Piece(runs, text, fragment.left, fragment.top, fragment.right, fragment.bottom, fragment.size)


def trimmed(glyphs: list[Glyph]) -> list[Glyph]:
    start, end = 0, len(glyphs)
    while start < end and glyphs[start][0].isspace():
        start += 1
    while start < end and glyphs[end - 1][0].isspace():
        end -= 1
    return glyphs[start:end]


def in_rows(items: Iterable[P]) -> list[list[P]]:
    """Group what stands side by side, top to bottom and left to right."""
    rows: list[list[P]] = []
    for item in sorted(items, key=lambda item: item.top + item.bottom):
        if rows and _level(rows[-1][0], item):
            rows[-1].append(item)
        else:
            rows.append([item])
    return [sorted(row, key=lambda item: item.left) for row in rows]


def _level(first: Placed, second: Placed) -> bool:
    shared = min(first.bottom, second.bottom) - max(first.top, second.top)
    return shared > 0.5 * min(first.bottom - first.top, second.bottom - second.top)


def share_within(inner: Sequence[float], outer: Sequence[float]) -> float:
    width = min(inner[2], outer[2]) - max(inner[0], outer[0])
    height = min(inner[3], outer[3]) - max(inner[1], outer[1])
    return width * height / ((inner[2] - inner[0]) * (inner[3] - inner[1])) if width > 0 < height else 0
