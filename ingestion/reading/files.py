"""Reads one file of any format. Each format's libraries load only when a file needs them."""

from collections.abc import Callable
from dataclasses import replace

from ingestion.reading import limits
from ingestion.reading.assembly import assemble, with_review_warnings
from ingestion.reading.blocks import Content, Prose, Run
from ingestion.reading.format_detection import IMAGES, SUFFIXES, TEXTUAL, detect_format, suffix_of
from ingestion.reading.messages import refusal, warning
from ingestion.reading.structure.cutting import read_text
from ingestion.reading.types import Reading


def read_file(data: bytes, name: str, on_page: Callable[[], object] = lambda: None) -> Reading:
    """Raises `UnreadableFileError`. `on_page` is called as each page of a PDF or scan is begun."""
    check_size(data)
    format = detect_format(data, name)
    try:
        reading = _read(data, name, format, on_page)
    except RecursionError as error:
        raise refusal("too_deep") from error
    if not any(character.isalnum() for character in reading.text):
        raise refusal("no_text")
    named = SUFFIXES.get(suffix_of(name), format)
    if named != format and format not in TEXTUAL:
        misnamed = warning("misnamed", suffix=suffix_of(name), format=format.upper())
        reading = replace(reading, warnings=(misnamed, *reading.warnings))
    return with_review_warnings(reading)


def check_size(data: bytes) -> None:
    if not data:
        raise refusal("empty")
    if len(data) > limits.FILE_BYTES:
        raise refusal("too_large", limit=limits.FILE_BYTES // limits.MEGABYTE)


def _read(data: bytes, name: str, format: str, on_page: Callable[[], object]) -> Reading:
    if format == "text":
        from ingestion.reading.formats.text import decode, without_page_numbers

        return read_text(without_page_numbers(decode(data)))
    if format == "pdf" or format in IMAGES:
        from ingestion.reading.pdf.document import read_pages

        return assemble(read_pages(data, format, on_page), format)
    if format == "zip":
        named = SUFFIXES.get(suffix_of(name), format)
        raise refusal("archive") if named == format else refusal("misnamed", suffix=suffix_of(name))
    return assemble(content_of(data, name), format)


def content_of(data: bytes, name: str, depth: int = 0) -> Content:
    """A file that flows as text, on its own or `depth` files deep in a DOCX."""
    format = detect_format(data, name)
    if format == "docx":
        from ingestion.reading.word.docx import read_docx

        return read_docx(data, depth)
    if format == "doc":
        from ingestion.reading.word.doc import read_doc

        return read_doc(data)
    if format not in TEXTUAL:
        raise refusal("unsupported", format=format.upper())
    from ingestion.reading.formats import html, text

    if format == "mht":
        return html.read_web_archive(data)
    if format == "html":
        return html.read_html(text.decode(data))
    if format == "markdown":
        from ingestion.reading.formats.markdown import read_markdown

        return read_markdown(text.decode(data))
    return Content([Prose([Run(line)]) for line in text.decode(data).split("\n")])
