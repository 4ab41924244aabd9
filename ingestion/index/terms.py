"""The terms of the keyword index.

Chinese is indexed as characters and pairs of characters, so no dictionary decides what can be found. Other words
are indexed by their English stems, and pairs of those.
"""

import re
from functools import lru_cache
from itertools import pairwise

import Stemmer

from ingestion.index.vocabulary import ENGLISH_STOP_WORDS, HANZI
from ingestion.reading import ArticleNumber

LONGEST_WORD = 40

_HANZI_RUN = re.compile(f"[{HANZI}]+")
_WORD = re.compile(rf"\d+(?:,\d{{3}})*(?:\.\d+)*|[^\W\d_{HANZI}]+")


def terms_of(folded: str) -> list[str]:
    terms: list[str] = []
    for run in _HANZI_RUN.findall(folded):
        terms += run
        terms += map("".join, pairwise(run))
    stems = stems_of(folded)
    return [*terms, *stems, *map(" ".join, pairwise(stems))]


def stems_of(folded: str) -> list[str]:
    return [_stem(word[:LONGEST_WORD]) for word in _WORD.findall(folded) if word not in ENGLISH_STOP_WORDS]


def is_character(term: str) -> bool:
    return len(term) == 1 and _HANZI_RUN.match(term) is not None


def number_term(number: ArticleNumber) -> str:
    """The term of the passages that bear this number. No text can spell it."""
    return f"§{'.'.join(map(str, number.parts))}-{number.insertion}"


@lru_cache(maxsize=20_000)
def _stem(word: str) -> str:
    # A stemmer must not be shared between threads, and making one is cheap.
    return str(Stemmer.Stemmer("english", 0).stemWord(word.replace(",", "")))
