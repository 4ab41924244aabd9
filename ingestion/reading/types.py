"""What HCP sees in one file. Every offset counts code points of `Reading.text`, as `[start, end)`."""

from dataclasses import dataclass
from typing import Literal

from core.bilingual import Bilingual

ChunkKind = Literal["paragraph", "item", "heading", "row", "contents", "note"]
MarkKind = Literal["ocr", "doubtful", "revised"]
# "wrapped" says that the line before was full, so a number that opens this one may be part of a sentence.
CueKind = Literal["title", "heading", "note", "contents", "wrapped", "split", "join", "article", "not_article"]


class UnreadableFileError(Exception):
    def __init__(self, code: str, message: Bilingual) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message


@dataclass(frozen=True, slots=True)
class Cell:
    start: int
    end: int
    column: str


@dataclass(frozen=True, slots=True)
class Chunk:
    """One paragraph (款), item (项), heading or table row. An article is the chunks that share a `provision`."""

    start: int
    end: int
    kind: ChunkKind
    page: int | None
    path: tuple[str, ...]
    article: str | None
    provision: int
    lead_in: int | None = None  # index of the chunk that introduces this item, or of a row's header row
    cells: tuple[Cell, ...] = ()
    paragraph: int = 0  # which 款 of its article, from 1; an item has its lead-in's; 0 outside any


@dataclass(frozen=True, slots=True)
class Cue:
    """What a file's own markup, or an admin, says about the paragraph that begins at `start`."""

    start: int
    kind: CueKind
    level: int = 0  # of a heading, from 1; a note has 1 if it belongs to the paragraph before it


@dataclass(frozen=True, slots=True)
class Row:
    """A table row, before it is cut into a chunk."""

    start: int
    end: int
    cells: tuple[Cell, ...]
    header: int | None = None  # where the row that names its columns starts


@dataclass(frozen=True, slots=True)
class Mark:
    """A span read by OCR, or one that proves nothing until an admin confirms it."""

    start: int
    end: int
    kind: MarkKind


@dataclass(frozen=True, slots=True)
class Page:
    number: int
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Definition:
    """Names for one party or thing, such as 甲方, 出租人 and the company's own name."""

    names: tuple[str, ...]
    is_party: bool
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class ReadingWarning:
    code: str
    message: Bilingual
    page: int | None = None


@dataclass(frozen=True, slots=True)
class Reading:
    text: str
    title: str
    format: str
    chunks: tuple[Chunk, ...]
    pages: tuple[Page, ...] = ()
    marks: tuple[Mark, ...] = ()
    definitions: tuple[Definition, ...] = ()
    warnings: tuple[ReadingWarning, ...] = ()
    cues: tuple[Cue, ...] = ()
    boxes: bytes = b""  # where each character stands on its page image; `highlight` reads it
