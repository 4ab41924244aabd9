"""Finds tables of contents, whose entries look like headings and are not."""

import re
from collections import defaultdict

from ingestion.reading.structure import vocabulary as words
from ingestion.reading.structure.labels import is_caption
from ingestion.reading.structure.paragraphs import Paragraph

_NOT_LETTERS = re.compile(r"[\W\d_]+")
_LONGEST_ENTRY = 250

Key = tuple[object, ...]


def mark_contents(text: str, paragraphs: list[Paragraph]) -> None:
    keys = [_key(text, paragraph) for paragraph in paragraphs]
    places: dict[Key, list[int]] = defaultdict(list)
    for index, key in enumerate(keys):
        places[key].append(index)
    index = 0
    while index < len(paragraphs):
        end = index
        while end < len(paragraphs) and _could_be_entry(text, paragraphs[end]):
            end += 1
        for entry in _entries(text, paragraphs, range(index, end), keys, places):
            if "article" not in paragraphs[entry].cues:
                paragraphs[entry].cues["contents"] = 0
        index = end + 1


def _entries(
    text: str, paragraphs: list[Paragraph], run: range, keys: list[Key], places: dict[Key, list[int]]
) -> range:
    """The contents within a run of short lines. They end where the body repeats their first entry."""
    title = next((i for i in run if words.CONTENTS_TITLE.match(text, paragraphs[i].start, paragraphs[i].end)), None)
    paged = [i for i in run if _has_page(text, paragraphs[i])]
    numbered = [i for i in run if (title is None or i > title) and paragraphs[i].label]
    repeated = [i for i in numbered if places[keys[i]][-1] > i]
    if repeated:
        body = next(place for place in places[keys[repeated[0]]] if place > repeated[0])
        repeated = [i for i in repeated if i < body]
        paged = [i for i in paged if i < body]
        if body in run:
            repeated += [i for i in numbered if repeated[-1] < i < body]
            repeated += [i for i in range(repeated[-1], body) if _is_division(text, paragraphs[i])]
    if title is None:
        styles = [label.style for i in repeated if (label := paragraphs[i].label) and label.rank]
        if max(map(styles.count, set(styles)), default=0) < 3:
            repeated = []
        if len(paged) < 3:
            paged = []
    entries = paged + repeated
    if not entries:
        return range(0)
    return range(min(entries) if title is None else title, max(entries) + 1)


def _is_division(text: str, paragraph: Paragraph) -> bool:
    return words.UNNUMBERED_DIVISION.match(text, paragraph.start, paragraph.end) is not None


def _has_page(text: str, paragraph: Paragraph) -> bool:
    return words.PAGE_REFERENCE.search(text, max(paragraph.start, paragraph.end - 24), paragraph.end) is not None


def _could_be_entry(text: str, paragraph: Paragraph) -> bool:
    if paragraph.end - paragraph.start > _LONGEST_ENTRY:
        return False
    body = paragraph.body(text)
    return _has_page(text, paragraph) or is_caption(body.replace(",", "").replace("|", ""))


def _key(text: str, paragraph: Paragraph) -> Key:
    label = paragraph.label
    if not label:
        return ()
    return (
        label.style,
        label.number,
        _NOT_LETTERS.sub("", text[label.end : label.end + 24][: paragraph.end - label.end]).lower()[:2],
    )
