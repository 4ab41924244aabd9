"""A place or a forum that no document has, standing where a contract has another of its kind, is wrong."""

import re
from collections.abc import Iterator

from grounding.memos.checking import thresholds
from grounding.memos.checking.comments import Comment
from grounding.memos.checking.figures import DIFFERS
from grounding.memos.checking.subject import Subject
from grounding.memos.checking.words import phrasing, says


def check(subject: Subject) -> Iterator[Comment]:
    for match in phrasing("place").finditer(subject.text):
        span = match.span()
        if subject.is_quoted(span) or subject.is_in_sources(match[0]):
            continue
        rivals = [
            (subject.closeness(span, [sentence]), sentence, other[0])
            for source in subject.contracts
            for other in phrasing("place").finditer(source.reading.text)
            if _kind(other) == _kind(match) and other[0] not in subject.surroundings.raw
            for sentence in source.overlapping(*other.span())
            if not subject.governing.flaw(sentence)
        ]
        if rivals:
            (shared, share), sentence, stated = max(rivals, key=lambda each: each[0])
            is_close = shared >= thresholds.LEAST_SHARED_IF_CITED and share >= thresholds.CLOSE_FOR_PLACE
            if is_close or says("forum", _kind(match)):
                yield subject.comment(span, "warning", "name", DIFFERS, [sentence], stated=stated)


def _kind(place: re.Match[str]) -> str:
    return place[place.lastindex or 0]
