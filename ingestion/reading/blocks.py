"""What each format's reader hands over: paragraphs and tables, before they become one text."""

from collections.abc import Callable
from dataclasses import dataclass, field

from ingestion.reading.types import CueKind, MarkKind, ReadingWarning


@dataclass(frozen=True, slots=True)
class Run:
    text: str
    marks: tuple[MarkKind, ...] = ()
    page: int = 0
    boxes: bytes = b""  # one `boxes.record` a character, or none


@dataclass(slots=True)
class Prose:
    runs: list[Run] = field(default_factory=list)
    cue: CueKind | None = None
    level: int = 0

    @property
    def text(self) -> str:
        return "".join(run.text for run in self.runs)


@dataclass(slots=True)
class GridCell:
    row: int
    column: int
    blocks: list["Block"]
    rows: int = 1
    columns: int = 1


@dataclass(slots=True)
class Table:
    cells: list[GridCell]
    header_rows: int = 0  # as the file declares them


Block = Prose | Table


@dataclass(slots=True)
class Content:
    blocks: list[Block] = field(default_factory=list)
    warnings: list[ReadingWarning] = field(default_factory=list)
    page_count: int = 0


ReadInner = Callable[[bytes, str], Content]  # reads a file that lies within another, given its bytes and its name


def flattened(blocks: list[Block]) -> list[Run]:
    """The blocks' text on one line."""
    runs: list[Run] = []
    for block in blocks:
        if isinstance(block, Table):
            inner = flattened([part for cell in block.cells for part in cell.blocks])
        else:
            inner = stripped(block.runs)
        runs += [Run(" "), *inner] if runs and inner else inner
    return runs


def stripped(runs: list[Run]) -> list[Run]:
    filled = [index for index, run in enumerate(runs) if run.text.strip()]
    if not filled:
        return []
    runs = runs[filled[0] : filled[-1] + 1]
    runs[0] = sliced(runs[0], len(runs[0].text) - len(runs[0].text.lstrip()), len(runs[0].text))
    runs[-1] = sliced(runs[-1], 0, len(runs[-1].text.rstrip()))
    return runs


def sliced(run: Run, start: int, end: int) -> Run:
    if start == 0 and end == len(run.text):
        return run
    size = len(run.boxes) // len(run.text)
    return Run(run.text[start:end], run.marks, run.page, run.boxes[start * size : end * size])
