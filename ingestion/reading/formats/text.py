"""Plain text, in whatever encoding it was saved."""

import re
from itertools import pairwise

import chardet

from core.characters import storable
from ingestion.reading import limits
from ingestion.reading.garbled_text import is_mojibake
from ingestion.reading.messages import refusal
from ingestion.reading.structure.vocabulary import NAMED_PAGE_NUMBER

_LINE_BREAK = re.compile("\r\r?\n?|[\f\v\x85\u2028\u2029]")
_PAGE_LINE = re.compile(rf"^[ \t\xa0]*(?:{NAMED_PAGE_NUMBER}|<PAGE>[ \t]*\d*)[ \t\xa0]*$\n?", re.M)
_LONE_NUMBER = re.compile(r"(?<=\n\n)[ \t\xa0]*(\d{1,4})[ \t\xa0]*\n(?=\n|\Z)")
_SHORTEST_PAGE = 400
# Only encodings that Chinese and English documents come in: short Chinese passes for Korean otherwise.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "gb18030", "big5hkscs")
# English saved on a Chinese system passes for Western text, but for these two-byte quotation marks and spaces.
_CHINESE_PUNCTUATION = re.compile(rb"\xa1[\xa1-\xb1]|\x81\x30[\x81-\x8a][0-9]")


def decode(data: bytes) -> str:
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
    return storable(text)


def without_page_numbers(text: str) -> str:
    """Text saved from a paged document has them in the middle of its sentences."""
    text = _PAGE_LINE.sub("", text)
    in_step: set[int] = set()
    for before, after in pairwise(_LONE_NUMBER.finditer(text)):
        if int(after[1]) == int(before[1]) + 1 and after.start() - before.end() > _SHORTEST_PAGE:
            in_step |= {before.start(), after.start()}
    return _LONE_NUMBER.sub(lambda number: "" if number.start() in in_step else number[0], text)
