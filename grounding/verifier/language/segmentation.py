"""Cuts folded text into words, keeping together the phrases that the lexicon knows."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import rjieba

from grounding.verifier.language.lexicon import Meaning, meaning, openings, stem

_RUNS = re.compile(r"(?P<han>[\u3400-\u9fff]+)|(?P<latin>[^\W\d_\u3400-\u9fff][^\W_\u3400-\u9fff]*(?:'t)?|'s\b)|\S")
# Single characters that the dictionary glues to the next word, though they keep their own meaning.
_LEADING = frozenset("不未无没非应须需可免拒向由对与按每经并或且但除如若仅只")
_TRAILING = frozenset("前后内的时")


class Word(NamedTuple):
    start: int
    end: int
    meaning: Meaning
    tag: str  # the dictionary's part of speech, for Chinese


def words(text: str, start: int, end: int) -> Iterator[Word]:
    pieces = list(_pieces(text, start, end))
    known_openings = openings()
    index = 0
    while index < len(pieces):
        first, last, tag = pieces[index]
        known = meaning(text[first:last])
        index += 1
        reach, ahead = last, index
        while ahead < len(pieces) and text[first:reach] in known_openings:
            reach = pieces[ahead][1]
            ahead += 1
            if longer := meaning(text[first:reach]):
                known, last, index = longer, reach, ahead
        surface = text[first:last]
        yield Word(first, last, known or Meaning("mark" if tag == "mark" else "word", stem(surface)), tag)


def _pieces(text: str, start: int, end: int) -> Iterator[tuple[int, int, str]]:
    for run in _RUNS.finditer(text, start, end):
        if not run["han"]:
            yield run.start(), run.end(), "" if run["latin"] else "mark"
            continue
        at = run.start()
        for word, tag in rjieba.tag(run[0], False):
            for length in _parts(word):
                yield at, at + length, tag
                at += length


@lru_cache(maxsize=65536)
def _parts(word: str) -> tuple[int, ...]:
    """The lengths of the words inside a dictionary compound: 承担责任, 不予受理, 签合同."""
    size = len(word)
    if size == 1 or meaning(word):
        return (size,)
    for cut in range(size - 1, 1, -1):
        if meaning(word[:cut]) and (size - cut > 1 or word[cut] in _TRAILING):
            return (cut, *_parts(word[cut:]))
    if word[0] in _LEADING and (word[0] in "不未无没" or meaning(word[1:])):
        return (1, *_parts(word[1:]))
    for cut in range(1, size - 1):
        if meaning(word[cut:]) and (cut > 1 or meaning(word[0])):
            return (*_parts(word[:cut]), size - cut)
    if size > 2 and word[-1] in _TRAILING:
        return (*_parts(word[:-1]), 1)
    return (size,)
