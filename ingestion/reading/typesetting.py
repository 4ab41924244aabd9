"""Setting HTML as a PDF, with its fonts embedded. It stands here because PyMuPDF does."""

import io
from collections.abc import Mapping

import pymupdf

MARGIN = 54


def typeset(html: str, images: Mapping[str, bytes], footer: str) -> bytes:
    """`images` are by the names that the HTML gives as `src`."""
    archive = pymupdf.Archive()
    for name, image in images.items():
        archive.add(image, name)
    story, paper, pages = pymupdf.Story(html, archive=archive), pymupdf.paper_rect("a4"), io.BytesIO()
    writer = pymupdf.DocumentWriter(pages)
    filled, more = None, True
    while more:
        more, area = story.place(paper + (MARGIN, MARGIN, -MARGIN, -MARGIN))  # noqa: RUF005
        # A table row taller than a page is offered again and again, without end.
        if area[3] > paper.height and area == filled:
            raise ValueError("Something is too tall for a page")
        filled = area
        story.draw(writer.begin_page(paper))
        writer.end_page()
    writer.close()
    with pymupdf.open(stream=pages.getvalue()) as document:
        for page in document:
            line = f"{footer}    {page.number + 1} / {document.page_count}"
            page.insert_text((MARGIN, paper.height - MARGIN / 2), line, fontsize=8, color=(0.34, 0.38, 0.44))
        document.subset_fonts()
        return bytes(document.tobytes(garbage=3, deflate=True))
