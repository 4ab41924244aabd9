"""Reads a PDF or a scan, choosing for each page between its text layer and OCR."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

import pymupdf

from core.characters import plain
from ingestion.reading import limits
from ingestion.reading.blocks import Content
from ingestion.reading.format_detection import IMAGES
from ingestion.reading.messages import refusal, warning
from ingestion.reading.pdf import opening
from ingestion.reading.pdf.geometry import Face, Fragment, Rectangle, Rule, Sheet, Transform, share_within, trimmed
from ingestion.reading.pdf.headers_footers import remove_headers_footers
from ingestion.reading.pdf.line_numbers import LineNumbers
from ingestion.reading.pdf.lines import body_size, lines_of
from ingestion.reading.pdf.page_tables import with_tables
from ingestion.reading.pdf.paragraphs import flowed
from ingestion.reading.pdf.ruled_tables import sheet_of
from ingestion.reading.pdf.text_layer import TextLayer, read_text_layer
from ingestion.reading.structure.vocabulary import BLANK_NOTICE

if TYPE_CHECKING:
    from PIL.Image import Image

_OCR_SCALE = 200 / 72
_FEWEST_CHARACTERS = 10
_LARGE_PICTURE = 0.04  # of the page
_OUTLINED_TEXT = 300  # curves


def read_pages(data: bytes, format: str, on_page: Callable[[], object]) -> Content:
    reader = _Reader(on_page)
    faces = reader.image_faces(data, format) if format in IMAGES else reader.pdf_faces(data, format)
    sheets, line_numbers = [], LineNumbers()
    try:
        for number, face in enumerate(faces, start=1):
            line_numbers.remove(face)
            sheets.append(sheet_of(face, number))
    except opening.PDF_ERRORS as error:
        raise refusal("damaged", format=format.upper()) from error
    on_page()
    size = body_size(sheets)
    remove_headers_footers(sheets, size)
    for sheet in filter(_is_blank, sheets):
        sheet.pieces = []
        reader.warnings.append(warning("blank_page", sheet.number))
    return Content(flowed(with_tables(list(lines_of(sheets, size))), size), reader.warnings, len(sheets))


def _is_blank(sheet: Sheet) -> bool:
    """A few characters from OCR are specks, unless they end a sentence. A text layer's are real."""
    text = plain(" ".join(piece.text for piece in sheet.pieces))
    if sheet.grids or (text and not sheet.scanned and not BLANK_NOTICE.fullmatch(text)):
        return False
    is_speck = len("".join(text.split())) < _FEWEST_CHARACTERS and not text.endswith("。")
    return is_speck or BLANK_NOTICE.fullmatch(text) is not None


class _Reader:
    def __init__(self, on_page: Callable[[], object]) -> None:
        self.on_page = on_page
        self.warnings = Content().warnings
        self.scanned_pages = 0

    def image_faces(self, data: bytes, format: str) -> Iterator[Face]:
        file = opening.ImageFile(data, format)
        for number in range(1, file.page_count + 1):
            self.on_page()
            yield self._scan(file.draw(number, _OCR_SCALE), number)
            self.warnings.append(warning("ocr", number))

    def pdf_faces(self, data: bytes, format: str) -> Iterator[Face]:
        with opening.open_pages(data, format) as document:
            if document.is_repaired:
                self.warnings.append(warning("repaired"))
            for page in document:
                self.on_page()
                opening.check_page(page)
                yield self._pdf_face(page, page.number + 1)

    def _pdf_face(self, page: pymupdf.Page, number: int) -> Face:
        layer = read_text_layer(page)
        face = layer.face
        whole = _needs_whole_scan(page, layer)
        pictures = [] if whole else _unread_pictures(layer)
        if not (whole or pictures or layer.garbled):
            self.warnings += [warning("hidden_text")] if layer.hidden else []
            return face
        # Whatever the page's nominal size, its image is drawn as an A4 sheet would be.
        scale = _OCR_SCALE * 595 / min(page.rect.width, page.rect.height)
        scan = self._scan(opening.draw_pdf_page(page, scale), number)
        if whole or _patch(layer, scan, pictures):
            self.warnings.append(
                warning("bad_text_layer" if layer.garbled or (whole and layer.hidden) else "ocr", number)
            )
        return scan if whole else face

    def _scan(self, image: "Image", number: int) -> Face:
        import numpy as np

        from ingestion.reading.pdf import ocr

        self.scanned_pages += 1
        opening.check_page_count(self.scanned_pages, limits.OCR_PAGES)
        face, sealed = ocr.read_image(np.ascontiguousarray(np.asarray(image)[..., ::-1]))
        self.warnings += [warning("seal", number)] if sealed else []
        return face


def _needs_whole_scan(page: pymupdf.Page, layer: TextLayer) -> bool:
    face, drawings = layer.face, layer.drawings
    good = sum(len(fragment.glyphs) for fragment in face.fragments)
    if sum(len(fragment.glyphs) for fragment in layer.garbled) > good:
        return True
    covered = sum(share_within((0, 0, face.width, face.height), picture) for picture in drawings.pictures)
    if not good:
        return bool(drawings.pictures or drawings.curves)
    if covered > 0.6:
        return good < 100 or layer.hidden > good or _is_text_under_picture(page)
    return drawings.curves > _OUTLINED_TEXT and good < 100


def _is_text_under_picture(page: pymupdf.Page) -> bool:
    """Some scanners hide their OCR by painting the page's image over it."""
    painted = [
        kind
        for kind, box in page.get_bboxlog()
        if "text" in kind or ("image" in kind and pymupdf.Rect(box).get_area() > page.rect.get_area() / 2)
    ]
    return bool(painted) and "image" in painted[-1]


def _unread_pictures(layer: TextLayer) -> list[Rectangle]:
    """Large pictures with no text over them, such as a scanned table pasted into a page."""
    face = layer.face
    return [
        picture
        for picture in layer.drawings.pictures
        if share_within((0, 0, face.width, face.height), picture) > _LARGE_PICTURE
        and picture[2] - picture[0] > face.width / 3
        and not any(share_within(fragment.rectangle, picture) > 0.5 for fragment in face.fragments)
    ]


def _patch(layer: TextLayer, scan: Face, pictures: list[Rectangle]) -> bool:
    """Put OCR in the place of garbled text and of pictures. The rest of the text layer is exact, and stays."""
    face = layer.face
    to_face = scan.to_image.then(face.to_image.inverse())
    patches = []
    for fragment in (_moved(fragment, to_face) for fragment in scan.fragments):
        box = fragment.rectangle
        if any(share_within(box, picture) > 0.5 for picture in pictures) or _overlaps(box, layer.garbled):
            exact = [other for other in face.fragments if _overlaps(box, [other])]
            fragment.glyphs = trimmed([
                glyph for glyph in fragment.glyphs
                if not any(other.left < (glyph[1] + glyph[2]) / 2 < other.right for other in exact)
            ])  # fmt: skip
            patches += [fragment] if fragment.glyphs else []
    unread = [
        replace(fragment, glyphs=[("\ufffd", left, right, ("doubtful",)) for _, left, right, _ in fragment.glyphs])
        for fragment in layer.garbled
        if not _overlaps(fragment.rectangle, patches)
    ]
    face.fragments += patches + unread
    for rules, own, across in ((scan.horizontals, face.horizontals, True), (scan.verticals, face.verticals, False)):
        for at, start, end in rules:
            x0, y0, x1, y1 = to_face.rectangle((start, at, end, at) if across else (at, start, at, end))
            if any(share_within((x0, y0, x1 + 1, y1 + 1), picture) > 0.5 for picture in pictures):
                own.append(Rule((y0 + y1) / 2, x0, x1) if across else Rule((x0 + x1) / 2, y0, y1))
    return bool(patches or unread)


def _overlaps(box: Rectangle, fragments: list[Fragment]) -> bool:
    return any(share_within(other.rectangle, box) + share_within(box, other.rectangle) > 0.3 for other in fragments)


def _moved(fragment: Fragment, transform: Transform) -> Fragment:
    _, top, _, bottom = transform.rectangle(fragment.rectangle)
    places = [
        transform.rectangle((left, fragment.top, right, fragment.bottom)) for _, left, right, _ in fragment.glyphs
    ]
    glyphs = [(glyph[0], place[0], place[2], glyph[3]) for glyph, place in zip(fragment.glyphs, places, strict=True)]
    return Fragment(glyphs, top, bottom, fragment.size * (bottom - top) / (fragment.bottom - fragment.top))
