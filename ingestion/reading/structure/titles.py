"""Finds a document's title, and the titles of each law in a compilation."""

import re
from itertools import pairwise

from core.characters import with_ideographs
from ingestion.reading.structure import vocabulary as words
from ingestion.reading.structure.labels import is_caption
from ingestion.reading.structure.paragraphs import Paragraph
from ingestion.reading.types import Cue

_TITLE_WITHIN = 12
_LONGEST_TITLE = 100
_LINE_WITH_ARTICLE = re.compile(r"^[ \t]*(?=[^\s第][^\n]{0,90}?条)([^\n]{4,200})", re.M)


def citation_cues(text: str) -> list[Cue]:
    """Excerpts often run the law's name and the article's number together: 民法典第五条."""
    found = []
    for line in _LINE_WITH_ARTICLE.finditer(text):
        match = words.TITLED_ARTICLE.match(line[1].rstrip())
        before = text[max(0, line.start() - 40) : line.start()].rstrip()
        # After an unfinished sentence, it is a cross-reference that a wrap left at the start of a line.
        follows_on = before and not words.SENTENCE_END.search(before) and not is_caption(before.rpartition("\n")[2])
        if match and not follows_on and not words.CITING.search(match["title"]):
            found.append((line.start(1), line.start(1) + match.end()))
    if not found or (len(found) < 3 and text[: found[0][0]].strip()):
        return []
    return [cue for title, article in found for cue in (Cue(title, "title"), Cue(article, "article"))]


def mark_titles(original: str, text: str, paragraphs: list[Paragraph], paged: bool) -> str:
    opening = paragraphs[:_TITLE_WITHIN]
    for paragraph in opening:
        if paragraph.label and paragraph.label.rank != 0:
            break
        paragraph.label = None  # "Exhibit 10.1" at the top names the file, and is no part of it
    at = _title_position(text, opening)
    for before, paragraph in pairwise(paragraphs):
        if paragraph.label and paragraph.label.rank and _names_law(text, before):
            before.cues["title"] = 0
    if at is None:
        return ""
    title = opening[at]
    wording = text[title.start : title.end]
    for paragraph in paragraphs:
        if paragraph.end - paragraph.start == len(wording) and text.startswith(wording, paragraph.start):
            paragraph.cues["title"] = 0
    _mark_cover(text, opening, at, paged)
    start = opening[at - 1].start if at and words.OPENS_TITLE.match(text, opening[at - 1].start, title.start) else None
    name = " ".join(with_ideographs(original[title.start if start is None else start : title.end]).split())
    name = name if start is None else name.replace(" ", "")
    return name[1:-1] if name[0] + name[-1] == "《》" else name.strip("【*")


def _names_law(text: str, paragraph: Paragraph) -> bool:
    line = text[paragraph.start : min(paragraph.end, paragraph.start + _LONGEST_TITLE)]
    return not (paragraph.label or paragraph.row or "contents" in paragraph.cues) and bool(words.LAW.fullmatch(line))


def _title_position(text: str, opening: list[Paragraph]) -> int | None:
    """The first caption that names a kind of document, or else a caption that opens the file or is styled so."""
    unnamed = None
    for at, paragraph in enumerate(opening[:-1]):
        line = text[paragraph.start : paragraph.end]
        if paragraph.label or "contents" in paragraph.cues:
            break
        if paragraph.row or len(line) > _LONGEST_TITLE or words.NOT_IN_CAPTION.search(line):
            continue
        if words.TITLE.search(line) and (is_caption(line) or not line.isascii()):
            return at
        could_be = is_caption(line) and line[0].isalpha() and line[-1] != "." and not words.FILING.match(line)
        if unnamed is None and could_be and (not at or "heading" in paragraph.cues):
            unnamed = None if words.UNNUMBERED_DIVISION.match(line) else at
    return unnamed


def _mark_cover(text: str, opening: list[Paragraph], title: int, paged: bool) -> None:
    """Large type around the title is a subtitle or a letterhead, and heads no part of the text."""
    for at, paragraph in enumerate(opening):
        is_division = paragraph.label or words.UNNUMBERED_DIVISION.match(text, paragraph.start, paragraph.end)
        is_cover = at < title or text[paragraph.start] == "(" or (paged and at <= title + 2)
        if at > title and (is_division or not is_cover):
            return
        if "heading" in paragraph.cues and at != title:
            del paragraph.cues["heading"]
