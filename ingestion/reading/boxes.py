"""Where each character stands on its page image, kept small enough to store with every reading."""

import struct
import zlib
from array import array
from dataclasses import dataclass

from ingestion.reading.types import Reading

_RECORD = struct.Struct("<5H")
RECORD_SIZE = _RECORD.size
_STEPS = 2000  # across a page: a third of a point on A4


@dataclass(frozen=True, slots=True)
class Box:
    """A rectangle, in fractions of the page image from its top left corner."""

    page: int
    x0: float
    y0: float
    x1: float
    y1: float


def records(page: int, x0: list[float], y0: list[float], x1: list[float], y1: list[float]) -> bytes:
    """A record for each character, from the fractions of the page at which its sides lie."""
    data = array("H", [page]) * (5 * len(x0))
    for place, sides in enumerate((x0, y0, x1, y1), start=1):
        if min(sides) < 0 or max(sides) > 1:
            sides = [min(max(side, 0), 1) for side in sides]
        data[place::5] = array("H", [int(side * _STEPS + 0.5) for side in sides])
    return data.tobytes()


def pack(data: bytes) -> bytes:
    """Like bytes are stored together, which compresses far better."""
    return zlib.compress(b"".join(data[plane::RECORD_SIZE] for plane in range(RECORD_SIZE)), 4)


def unpack(packed: bytes) -> bytearray:
    planes = zlib.decompress(packed)
    count = len(planes) // RECORD_SIZE
    data = bytearray(len(planes))
    for plane in range(RECORD_SIZE):
        data[plane::RECORD_SIZE] = planes[plane * count : (plane + 1) * count]
    return data


def spliced(packed: bytes, start: int, end: int, length: int) -> bytes:
    """New text is spread over the place of the text that it replaces, or takes its neighbour's."""
    if not packed:
        return packed
    data = unpack(packed)
    first, count = (start, end - start) if end > start else (max(0, start - 1), 1)
    places = (first + index * count // length for index in range(length))
    data[start * RECORD_SIZE : end * RECORD_SIZE] = b"".join(
        data[place * RECORD_SIZE : (place + 1) * RECORD_SIZE] for place in places
    )
    return pack(bytes(data))


def highlight(reading: Reading, start: int, end: int) -> list[Box]:
    """One box for each line that `text[start:end]` touches. None for a file without pages."""
    if not reading.boxes:
        return []
    return boxes_of(unpack(reading.boxes)[max(0, start) * RECORD_SIZE : max(0, end) * RECORD_SIZE])


def boxes_of(data: bytes | bytearray) -> list[Box]:
    lines: list[Box] = []
    for page, *steps in _RECORD.iter_unpack(data):
        if page:
            box = Box(page, *(step / _STEPS for step in steps))
            lines.append(_union(lines.pop(), box) if lines and _same_line(lines[-1], box) else box)
    return lines


def _union(line: Box, box: Box) -> Box:
    return Box(box.page, min(line.x0, box.x0), min(line.y0, box.y0), max(line.x1, box.x1), max(line.y1, box.y1))


def _same_line(line: Box, box: Box) -> bool:
    """Whether the box extends the line: across the page or, on a page turned sideways, along it."""
    across = min(line.x1, box.x1) - max(line.x0, box.x0)
    down = min(line.y1, box.y1) - max(line.y0, box.y0)
    width, height = box.x1 - box.x0, box.y1 - box.y0
    level = down >= 0.6 * max(height, line.y1 - line.y0) and across > -2 * height
    upright = across >= 0.6 * max(width, line.x1 - line.x0) and down > -width
    return line.page == box.page and (level or upright)
