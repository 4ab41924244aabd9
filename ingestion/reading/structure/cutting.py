"""From text, and what its format says about it, to a reading."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence

from core.characters import plain
from ingestion.reading.numerals import chinese_numeral
from ingestion.reading.structure import vocabulary as words
from ingestion.reading.structure.contents import mark_contents
from ingestion.reading.structure.definitions import find_definitions
from ingestion.reading.structure.paragraphs import Paragraph, find_paragraphs
from ingestion.reading.structure.pipe_tables import pipe_rows
from ingestion.reading.structure.titles import citation_cues, mark_titles
from ingestion.reading.structure.tree import Node, Placement, Tree
from ingestion.reading.types import Chunk, ChunkKind, Cue, Page, Reading, Row

LONGEST_CHUNK = 1500
_MARKDOWN = re.compile(r"^#{1,6} +(?:\*\*)?|^\*\*(?=[^\s*])", re.M)  # left in text that was pasted or saved as plain


def read_text(text: str) -> Reading:
    """Cut text that is already in memory. It is left as it is, so offsets index the caller's string."""
    return cut(text, "text", rows=pipe_rows(text))


def cut(
    original: str, format: str, cues: Sequence[Cue] = (), rows: Sequence[Row] = (), pages: Sequence[Page] = ()
) -> Reading:
    text = _MARKDOWN.sub(lambda marks: " " * len(marks[0]), plain(original))
    paragraphs = find_paragraphs(text, [*cues, *citation_cues(text)], rows, bool(pages))
    mark_contents(text, paragraphs)
    title = mark_titles(original, text, paragraphs, bool(pages))
    tree = Tree(original, text, paragraphs)
    placements = [tree.place(index) for index in range(len(paragraphs))]
    chunks = tuple(_chunks(text, paragraphs, placements, pages))
    definitions = find_definitions(original, text, chunks)
    return Reading(original, title, format, chunks, tuple(pages), definitions=definitions, cues=tuple(cues))


def _chunks(
    text: str, paragraphs: list[Paragraph], placements: list[Placement], pages: Sequence[Page]
) -> Iterator[Chunk]:
    filled = [page for page in pages if page.end > page.start]
    page_starts = [page.start for page in filled]
    last_chunks: list[int] = []  # of each paragraph; a long one is cut into several
    row_chunks: dict[int | None, int] = {}
    for index, (paragraph, placement, provision) in enumerate(
        zip(paragraphs, placements, _provisions(paragraphs, placements), strict=True)
    ):
        first = last_chunks[-1] + 1 if last_chunks else 0
        lead_in = None if placement.lead_in is None else last_chunks[placement.lead_in]
        if paragraph.row:
            row_chunks[paragraph.start] = first
            lead_in = row_chunks.get(paragraph.row.header, lead_in)
        kind, path = _kind(index, paragraph, placement), _path(placement)
        article = placement.article.name if placement.article else None
        cells = paragraph.row.cells if paragraph.row else ()
        pieces = list(_pieces(text, paragraph))
        for start, end in pieces:
            page = filled[max(0, bisect_right(page_starts, start) - 1)].number if filled else None
            yield Chunk(start, end, kind, page, path, article, provision, lead_in, cells, placement.paragraph)
        last_chunks.append(first + len(pieces) - 1)


def _provisions(paragraphs: list[Paragraph], placements: list[Placement]) -> list[int]:
    """One number for each article. Outside articles, a paragraph with its items, or a table, is a provision."""
    numbers: dict[Node | int, int] = {}
    owners: list[Node | int] = []
    for index, placement in enumerate(placements):
        row = paragraphs[index].row
        holder = index - 1 if row and row.header is not None else placement.lead_in
        stands_alone = holder is None or placements[holder].article is not None
        owners.append(placement.article or (index if holder is None or stands_alone else owners[holder]))
    return [numbers.setdefault(owner, len(numbers)) for owner in owners]


def _kind(index: int, paragraph: Paragraph, placement: Placement) -> ChunkKind:
    if "contents" in paragraph.cues:
        return "contents"
    if paragraph.row:
        return "row"
    if "note" in paragraph.cues:
        return "note"
    if "title" in paragraph.cues:
        return "heading"
    node = placement.ancestors[-1] if placement.ancestors else None
    if node is None or node.first != index:
        return "paragraph"
    if node.role == "item":
        return "item"
    if node.captioned and (node.has_content or node.role == "division"):
        return "heading"
    return "paragraph" if node.lead_in is None else "item"


def _path(placement: Placement) -> tuple[str, ...]:
    path = []
    for node in placement.ancestors:
        path.append(node.name)
        if node.style == "条" and node.paragraphs > 1 and not node.captioned:
            path.append(f"第{chinese_numeral(placement.paragraph)}款")
    return tuple(path)


def _pieces(text: str, paragraph: Paragraph) -> Iterator[tuple[int, int]]:
    """The paragraph, cut between sentences if it is very long."""
    start = fits = paragraph.start
    if paragraph.end - start > LONGEST_CHUNK and not paragraph.row:
        breaks = [match.end() for match in words.SENTENCE_BREAK.finditer(text, start, paragraph.end)]
        for position in [*breaks, paragraph.end]:
            if position - start > LONGEST_CHUNK and start < fits < paragraph.end:
                yield start, start + len(text[start:fits].rstrip())
                start = fits
            fits = position
    yield start, paragraph.end
