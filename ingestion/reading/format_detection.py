"""Tells a file's format from its content. Its name only decides between kinds of text."""

import io
import re
import zipfile
from pathlib import PurePosixPath

from ingestion.reading.messages import refusal

_SIGNATURES = {
    b"\x89PNG": "png", b"\xff\xd8\xff": "jpeg", b"II*\x00": "tiff", b"MM\x00*": "tiff", b"\xd0\xcf\x11\xe0": "doc",
    b"{\\rtf": "rtf", b"Rar!": "rar", b"7z\xbc\xaf": "7z", b"\x1f\x8b": "gzip", b"GIF8": "gif", b"RIFF": "webp",
    b"\x7fELF": "program",
}  # fmt: skip
# A part that shows a ZIP to be a document of some kind.
_PACKAGES = {"word/": "docx", "xl/": "xlsx", "ppt/": "pptx", "OFD.xml": "ofd", "mimetype": "OpenDocument or EPUB"}
SUFFIXES = {
    ".pdf": "pdf", ".docx": "docx", ".docm": "docx", ".dotx": "docx", ".doc": "doc", ".wps": "doc", ".png": "png",
    ".jpg": "jpeg", ".jpeg": "jpeg", ".tif": "tiff", ".tiff": "tiff", ".zip": "zip", ".txt": "text",
    ".md": "markdown", ".markdown": "markdown", ".html": "html", ".htm": "html", ".xhtml": "html", ".mht": "mht",
    ".mhtml": "mht", ".rtf": "rtf", ".ofd": "ofd", ".xlsx": "xlsx", ".xlsm": "xlsx", ".csv": "csv", ".tsv": "csv",
    ".eml": "eml",
}  # fmt: skip
TEXTUAL = frozenset({"text", "markdown", "html", "mht", "csv", "eml"})
IMAGES = frozenset({"png", "jpeg", "tiff"})
PAGED = IMAGES | {"pdf", "ofd"}
_PDF = re.compile(rb"%PDF-\d\.\d[^\n\r]{0,20}[\r\n]")
_HTML = re.compile(rb"<!doctype html|<html[\s>]|<body[\s>]|^\W{0,4}<(?:p|div|h[1-6]|table|meta)[\s>]", re.I)
_HEADER_BLOCK = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:From .*\n)?(?:[!-9;-~]+:.*\n(?:[ \t].*\n)*+)++")
# A typed memo also opens with To and From, but only a mail program writes these.
_TRANSPORT = frozenset({b"mime-version", b"content-type", b"content-transfer-encoding", b"received", b"message-id"})


def suffix_of(name: str) -> str:
    return PurePosixPath(name.strip()).suffix.lower()


def detect_format(data: bytes, name: str) -> str:
    named = SUFFIXES.get(suffix_of(name))
    for signature, format in _SIGNATURES.items():
        if data.startswith(signature):
            return format
    if data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return _package_format(data, named)
    if data.startswith(b"%PDF") or _PDF.search(data[:1024]):
        return "pdf"
    head = data[:2048].replace(b"\0", b"")  # so that UTF-16 markup is seen too
    format = named if named in TEXTUAL else "text"
    if packed := _mime_format(data, named):
        format = packed
    elif named not in ("markdown", "eml") and _HTML.search(head):
        format = "html"
    elif head.lstrip(b"\xef\xbb\xbf").startswith(b"<?xml") and named != "html":
        return "xml"
    # Web systems export HTML under Office's extensions, and Office opens it.
    if named and named not in TEXTUAL and not (named in ("doc", "rtf", "xlsx") and format != "text"):
        raise refusal("misnamed", suffix=suffix_of(name))
    return format


def _mime_format(data: bytes, named: str | None) -> str | None:
    headers = _HEADER_BLOCK.match(data[:100_000])
    names = {line.partition(b":")[0].lower() for line in headers[0].splitlines()} if headers else set()
    if names.isdisjoint(_TRANSPORT):
        return None
    is_page = named in ("mht", "doc") or (named != "eml" and b"to" not in names and b"text/html" in data[:4096])
    return "mht" if is_page else "eml"


def _package_format(data: bytes, named: str | None) -> str:
    try:
        names = zipfile.ZipFile(io.BytesIO(data)).namelist()
    except (zipfile.BadZipFile, ValueError, NotImplementedError) as error:
        raise refusal("damaged", format="DOCX" if named == "docx" else "ZIP") from error
    for part, format in _PACKAGES.items():
        is_package = "[Content_Types].xml" in names or not part.endswith("/")
        if is_package and any(name.replace("\\", "/").startswith(part) for name in names):
            return format
    return "zip"
