"""From text, and what its format says about it, to a reading."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import Literal

from ingestion.reading.characters import plain, with_ideographs
from ingestion.reading.numerals import chinese_numeral
from ingestion.reading.structure import vocabulary as words
from ingestion.reading.structure.contents import mark_contents
from ingestion.reading.structure.definitions import find_definitions
from ingestion.reading.structure.labels import is_caption
from ingestion.reading.structure.paragraphs import Paragraph, find_paragraphs
from ingestion.reading.structure.tree import Placement, Tree
from ingestion.reading.structure.pipe_tables import pipe_rows
from ingestion.reading.types import Chunk, Cue, Page, Reading, Row

LONGEST_CHUNK = 1500
_TITLE_WITHIN = 12


def read_text(text: str) -> Reading:
    """Cut text that is already in memory. It is left as it is, so offsets index the caller's string."""
    return cut(text, "text", rows=pipe_rows(text))


def cut(
    original: str, format: str, cues: Sequence[Cue] = (), rows: Sequence[Row] = (), pages: Sequence[Page] = ()
) -> Reading:
    text = plain(original)
    paragraphs = find_paragraphs(text, [*cues, *_citation_line(text)], rows, bool(pages))
    mark_contents(text, paragraphs)
    title = _mark_title(original, text, paragraphs)
    tree = Tree(original, text, paragraphs)
    placements = [tree.place(index) for index in range(len(paragraphs))]
    chunks = tuple(_chunks(text, paragraphs, placements, pages))
    definitions = find_definitions(original, text, chunks)
    return Reading(original, title, format, chunks, tuple(pages), definitions=definitions, cues=tuple(cues))


def _citation_line(text: str) -> list[Cue]:
    """An excerpt often opens with the law's name and the article's number run together."""
    first_line = text[:200].lstrip().partition("\n")[0].rstrip()
    match = words.TITLED_ARTICLE.match(first_line)
    if not match or words.REFERENCE_LEAD.match(first_line[:2]):
        return []
    return [Cue(text.index(first_line) + match.end(), "article")]


def _mark_title(original: str, text: str, paragraphs: list[Paragraph]) -> str:
    """The opening caption that names a kind of document, or else the first line if it is a caption."""
    candidates = []
    for paragraph in paragraphs[:_TITLE_WITHIN]:
        line = text[paragraph.start : paragraph.end]
        if (paragraph.label and paragraph.label.rank != 0) or "contents" in paragraph.cues:
            break
        named = len(line) <= 100 and words.TITLE.search(line) and not words.NOT_IN_CAPTION.search(line)
        if not paragraph.row and not paragraph.label and (is_caption(line) or (named and not line.isascii())):
            candidates.append((not named, paragraph.start, paragraph))
    unnamed, _, title = min(candidates, default=(True, 0, None))
    if title is None or (unnamed and title is not paragraphs[0] and "heading" not in title.cues):
        return ""
    wording = text[title.start : title.end]
    for paragraph in paragraphs:
        if paragraph.end - paragraph.start == len(wording) and text.startswith(wording, paragraph.start):
            paragraph.cues["title"] = 0
    name = " ".join(with_ideographs(original[title.start : title.end]).split())
    return name[1:-1] if name.startswith("《") and name.endswith("》") else name


def _chunks(
    text: str, paragraphs: list[Paragraph], placements: list[Placement], pages: Sequence[Page]
) -> Iterator[Chunk]:
    filled = [page for page in pages if page.end > page.start]
    page_starts = [page.start for page in filled]
    last_chunk: list[int] = []  # of each paragraph; a long one is cut into several
    row_chunks: dict[int | None, int] = {}
    provision, owner = -1, object()
    for index, (paragraph, placement) in enumerate(zip(paragraphs, placements, strict=True)):
        article = next((node for node in reversed(placement.ancestors) if node.role == "article"), None)
        lead_in = None if placement.lead_in is None else last_chunk[placement.lead_in]
        count = last_chunk[-1] + 1 if last_chunk else 0
        if paragraph.row:
            row_chunks[paragraph.start] = count
            lead_in = row_chunks.get(paragraph.row.header, lead_in)
        if article is not owner and (article or owner or lead_in is None):
            provision += 1
        elif article is None and lead_in is None:
            provision += 1
        owner = article
        kind, path = _kind(index, paragraph, placement), _path(placement)
        for start, end in _pieces(text, paragraph):
            page = filled[max(0, bisect_right(page_starts, start) - 1)].number if filled else None
            cells = paragraph.row.cells if paragraph.row else ()
            label = article.name if article else None
            yield Chunk(start, end, kind, page, path, label, provision, lead_in, cells, placement.paragraph)
            count += 1
        last_chunk.append(count - 1)


def _kind(
    index: int, paragraph: Paragraph, placement: Placement
) -> Literal["paragraph", "item", "heading", "row", "contents", "note"]:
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
