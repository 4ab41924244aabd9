"""Reads one file of any format. Each format's libraries load only when a file needs them."""

import pkgutil
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import cast

from ingestion.reading import limits
from ingestion.reading.assembly import assemble, with_review_warnings
from ingestion.reading.blanks import text_without_blanks
from ingestion.reading.blocks import Content
from ingestion.reading.format_detection import PAGED, SUFFIXES, TEXTUAL, detect_format, suffix_of
from ingestion.reading.formats.delimited import is_delimited, read_delimited
from ingestion.reading.formats.pagination import without_pagination
from ingestion.reading.formats.text import decode
from ingestion.reading.messages import refusal, warning
from ingestion.reading.structure.cutting import read_text
from ingestion.reading.types import Reading

_READERS_OF_HOLDERS = {"docx": "word.docx:read_docx", "eml": "formats.mail:read_mail"}  # they may hold other files
_READERS_OF_BYTES = {
    "doc": "word.doc:read_doc",
    "rtf": "word.rtf:read_rtf",
    "xlsx": "formats.xlsx:read_xlsx",
    "mht": "formats.mail:read_web_archive",
}
_READERS_OF_TEXT = {
    "csv": "formats.delimited:read_delimited",
    "html": "formats.html:read_html",
    "markdown": "formats.markdown:read_markdown",
    "text": "formats.text:read_lines",
}


def read_file(data: bytes, name: str, on_page: Callable[[], object] = lambda: None) -> Reading:
    """Raises `UnreadableFileError`. `on_page` is called as each page of a PDF or scan is begun."""
    limits.check_size(data)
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


def _read(data: bytes, name: str, format: str, on_page: Callable[[], object]) -> Reading:
    if format == "text":
        text = without_pagination(decode(data, page_break="\f"))
        return assemble(read_delimited(text), "csv") if is_delimited(text) else read_text(text_without_blanks(text))
    if format == "zip":
        named = SUFFIXES.get(suffix_of(name), format)
        raise refusal("archive") if named == format else refusal("misnamed", suffix=suffix_of(name))
    return assemble(content_of(data, name, on_page=on_page), format)


def content_of(data: bytes, name: str, depth: int = 0, on_page: Callable[[], object] = lambda: None) -> Content:
    """A file's paragraphs and tables, on its own or `depth` files deep in a DOCX or a mail."""
    limits.check_size(data)
    if depth > limits.ARCHIVE_DEPTH:
        raise refusal("too_deep")
    format = detect_format(data, name)
    if format in PAGED:
        return _reader("pdf.document:read_pages")(data, format, on_page)
    if format in _READERS_OF_HOLDERS:
        return _reader(_READERS_OF_HOLDERS[format])(data, partial(content_of, depth=depth + 1, on_page=on_page))
    if format in _READERS_OF_TEXT:
        return _reader(_READERS_OF_TEXT[format])(decode(data))
    if format in _READERS_OF_BYTES:
        return _reader(_READERS_OF_BYTES[format])(data)
    raise refusal("unsupported", format=format.upper())


def _reader(name: str) -> Callable[..., Content]:
    return cast(Callable[..., Content], pkgutil.resolve_name(f"ingestion.reading.{name}"))
