"""Setting HTML as a PDF, with its fonts embedded. It stands here because PyMuPDF does."""

import io
from collections.abc import Sequence

import pymupdf

PAPER = pymupdf.paper_rect("a4")
MARGIN = 54
CAPTION_HEIGHT = 36
MOST_PAGES = 5000


def typeset(html: str, plates: Sequence[tuple[str, bytes]], footer: str) -> bytes:
    """Each plate, an HTML caption and an image, gets a page at the end.

    Keep tables short and force no page breaks: the engine cuts off the first, and loops on the second.
    """
    area = pymupdf.Rect(MARGIN, MARGIN, PAPER.width - MARGIN, PAPER.height - MARGIN)
    pages = io.BytesIO()
    writer = pymupdf.DocumentWriter(pages)
    for part in (html, *(caption for caption, _ in plates)):
        _flow(pymupdf.Story(part), writer, area)
    writer.close()
    with pymupdf.open(stream=pages.getvalue()) as document:
        below_caption = pymupdf.Rect(area.x0, area.y0 + CAPTION_HEIGHT, area.x1, area.y1)
        for number, (_, image) in enumerate(plates, document.page_count - len(plates)):
            document[number].insert_image(below_caption, stream=image)
        for page in document:
            line = f"{footer}    {page.number + 1} / {document.page_count}"
            page.insert_text((MARGIN, PAPER.height - MARGIN / 2), line, fontsize=8, color=(0.34, 0.38, 0.44))
        document.subset_fonts()
        return bytes(document.tobytes(garbage=3, deflate=True))


def _flow(story: pymupdf.Story, writer: pymupdf.DocumentWriter, area: pymupdf.Rect) -> None:
    for _ in range(MOST_PAGES):
        more = _place(story, area)
        story.draw(writer.begin_page(PAPER))
        writer.end_page()
        if not more:
            return
    raise ValueError(f"The text does not fit on {MOST_PAGES} pages")


def _place(story: pymupdf.Story, area: pymupdf.Rect) -> bool:
    """Whether text is left over. At some heights the engine misses the break and runs off the page, so try others."""
    for shorter in range(0, int(area.height / 2), 5):
        more, filled = story.place(pymupdf.Rect(area.x0, area.y0, area.x1, area.y1 - shorter))
        if filled[3] <= area.y1 + MARGIN / 3:
            return bool(more)
    raise ValueError("Something is too tall for a page")
