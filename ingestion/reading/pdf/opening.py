"""Opens PDFs, OFDs and image files, refusing the bad ones, and draws their pages."""

import io
import zlib
from typing import TYPE_CHECKING

import pymupdf

from ingestion.reading import limits
from ingestion.reading.format_detection import IMAGES, PAGED, detect_format
from ingestion.reading.messages import refusal
from ingestion.reading.pdf import ofd

if TYPE_CHECKING:
    from PIL.Image import Image

_A4_HEIGHT = 842  # points: scale 1 draws an image file's page this size
_LONGEST_SIDE = 5000  # pixels
PDF_ERRORS = (RuntimeError, ValueError, pymupdf.mupdf.FzErrorBase)

pymupdf.TOOLS.mupdf_display_errors(False)


def open_pages(data: bytes, format: str) -> pymupdf.Document:
    data = ofd.as_pdf(data) if format == "ofd" else data
    try:
        document = pymupdf.open(stream=data, filetype="pdf")
        page_count = 0 if document.needs_pass else document.page_count
    except PDF_ERRORS as error:
        raise refusal("damaged", format="PDF") from error
    if document.needs_pass:
        raise refusal("encrypted")
    # A truncated file is repaired without complaint, and what was cut off is simply not there.
    if (document.is_repaired and b"%%EOF" not in data.rstrip(b"\0 \r\n")[-2048:]) or not page_count:
        raise refusal("damaged", format="PDF")
    check_page_count(page_count, limits.PAGES)
    return document


def check_page_count(count: int, limit: int) -> None:
    if count > limit:
        raise refusal("too_many_pages", limit=limit)


def check_page(page: pymupdf.Page) -> None:
    """Refuse content that is cut short, or that would unpack past the limits, before it is drawn."""
    document = page.parent
    for _, _, width, height, *_ in page.get_images():
        _check_pixels(width, height)
    for xref in (*page.get_contents(), *(form[0] for form in page.get_xobjects())):
        stream = document.xref_stream_raw(xref)
        if stream is None:
            raise refusal("damaged", format="PDF")
        for name in document.xref_get_key(xref, "Filter")[1].strip("[]/ ").split("/"):
            if name.strip() != "FlateDecode":
                break
            try:
                stream = zlib.decompressobj().decompress(stream, limits.PART_BYTES)
            except zlib.error as error:
                raise refusal("damaged", format="PDF") from error
            if len(stream) == limits.PART_BYTES:
                raise refusal("bomb")


def _check_pixels(width: int, height: int) -> None:
    if width * height > limits.IMAGE_PIXELS:
        raise refusal("too_many_pixels", limit=limits.IMAGE_PIXELS)


def draw_pdf_page(page: pymupdf.Page, scale: float) -> "Image":
    from PIL import Image

    scale = min(scale, _LONGEST_SIDE / max(page.rect.width, page.rect.height))
    pixels = page.get_pixmap(matrix=pymupdf.Matrix(scale, scale))
    return Image.frombytes("RGB", (pixels.width, pixels.height), pixels.samples)


class ImageFile:
    """A PNG or JPEG, or a TIFF of any number of pages."""

    def __init__(self, data: bytes, format: str) -> None:
        from PIL import Image

        self.damaged = refusal("damaged", format=format.upper())
        try:
            self.file = Image.open(io.BytesIO(data), formats=[format.upper()])
            self.page_count: int = getattr(self.file, "n_frames", 1) if format == "tiff" else 1
        except Image.DecompressionBombError as error:
            raise refusal("too_many_pixels", limit=limits.IMAGE_PIXELS) from error
        except (OSError, ValueError, TypeError, SyntaxError, EOFError) as error:
            raise self.damaged from error
        check_page_count(self.page_count, limits.OCR_PAGES)

    def draw(self, number: int, scale: float) -> "Image":
        """Never larger than the file's own pixels."""
        from PIL import Image, ImageOps

        try:
            self.file.seek(number - 1)
            _check_pixels(*self.file.size)
            page = ImageOps.exif_transpose(self.file)
        except (OSError, ValueError, SyntaxError, EOFError) as error:
            raise self.damaged from error
        if page.mode.startswith("I"):
            page = page.point(lambda level: level / 256)
        page = page.convert("RGBA" if page.has_transparency_data else "L" if page.mode == "1" else "RGB")
        # A long screenshot is a page's width and many pages' height.
        shrink = scale * _A4_HEIGHT / min(max(page.size), 1.42 * min(page.size))
        page.thumbnail((max(1, round(page.width * shrink)), max(1, round(page.height * shrink))))
        paper = Image.new("RGB", page.size, "white")
        paper.paste(page, mask=page if page.mode == "RGBA" else None)
        return paper


def page_png(data: bytes, page_number: int, scale: float) -> bytes:
    format = detect_format(data, "")
    source = ImageFile(data, format) if format in IMAGES else open_pages(data, format) if format in PAGED else None
    if source is None or not 1 <= page_number <= source.page_count:
        raise IndexError(page_number)
    if isinstance(source, ImageFile):
        image = source.draw(page_number, scale)
    else:
        image = draw_pdf_page(source[page_number - 1], scale)
    output = io.BytesIO()
    image.save(output, "PNG", compress_level=3)
    return output.getvalue()
