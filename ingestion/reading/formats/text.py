"""Plain text, in whatever encoding it was saved."""

import re

import chardet

from core.characters import storable
from ingestion.reading import limits
from ingestion.reading.blocks import Content, Prose, Run
from ingestion.reading.garbled_text import is_mojibake
from ingestion.reading.messages import refusal

_LINE_BREAK = re.compile("\r\r\n|\r\n?|[\v\x85\u2028\u2029]")
# Only encodings that Chinese and English documents come in: short Chinese passes for Korean otherwise.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "gb18030", "big5hkscs")
# English saved on a Chinese system passes for Western text, but for these two-byte quotation marks and spaces.
_CHINESE_PUNCTUATION = re.compile(rb"\xa1[\xa1-\xb1]|\x81\x30[\x81-\x8a][0-9]")


def decode(data: bytes, page_break: str = "\n") -> str:
    likeliest = "gb18030" if _CHINESE_PUNCTUATION.search(data) else "cp1252"
    encoding = chardet.detect(
        data,
        include_encodings=(*_ENCODINGS, likeliest),
        no_match_encoding=likeliest,
        compat_names=False,
        max_bytes=len(data) or 1,
    )["encoding"]
    try:
        text = data.decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        raise refusal("encoding") from error
    if len(text) > limits.CHARACTERS:
        raise refusal("too_long", limit=limits.CHARACTERS)
    text = _LINE_BREAK.sub("\n", text.replace("\ufeff", "").rstrip("\x00\x1a"))
    if is_mojibake(text[:2000]):
        raise refusal("encoding")
    return storable(text.replace("\f", page_break))


def read_lines(text: str) -> Content:
    """Text inside another file, such as the body of a mail."""
    return Content([Prose([Run(line)]) for line in text.split("\n")])
