"""Cuts folded text into words, keeping together the phrases that the lexicon knows."""

import re
from functools import lru_cache

from grounding.verifier.language.lexicon import meaning, openings, stem

_RUNS = re.compile(r"([\u3400-\u9fff]+)|([^\W\d_\u3400-\u9fff][^\W_\u3400-\u9fff]*(?:'t)?|'s\b)|\S")
# Single characters that the dictionary glues to the next word, though they keep their own meaning.
_LEADING = frozenset("不未无没非应须需可免拒向由对与按每经并或且但除如若仅只")
_TRAILING = frozenset("前后内的时")
_CITY_LENGTHS = (3, 2)  # in characters

# Kind, key, start, end, text and part of speech.
Word = tuple[str, str, int, int, str, str]


def tagged(chinese: str) -> list[tuple[str, str]]:
    """The dictionary's words, each with its part of speech."""
    # Importing it loads the dictionary, which most commands never need.
    import rjieba

    return rjieba.tag(chinese, False)


def is_city(word: str) -> bool:
    """The dictionary tags a quarter of China's cities, such as 大连 and 合肥, as other words. It knows them with 市."""
    return len(word) > 1 and len(tagged(f"{word}市")) == 1


def opening_place(name: str) -> str:
    word, tag = tagged(name)[0]
    if tag == "ns" and len(word) > 1:
        return word
    return next((name[:length] for length in _CITY_LENGTHS if is_city(name[:length])), "")


def words(text: str, start: int, end: int) -> list[Word]:
    pieces = _pieces(text, start, end)
    known_openings = openings()
    found = []
    index = 0
    while index < len(pieces):
        word = pieces[index]
        first, phrase = word[2], word[4]
        ahead = index = index + 1
        while phrase in known_openings and ahead < len(pieces):
            phrase = text[first : pieces[ahead][3]]
            ahead += 1
            # The stem of "provider's" is that of "provide", which would lose the party.
            if not phrase.endswith("'s") and (longer := meaning(phrase)):
                word, index = (*longer, first, first + len(phrase), phrase, word[5]), ahead
        found.append(word)
    return found


def _pieces(text: str, start: int, end: int) -> list[Word]:
    pieces = []
    for run in _RUNS.finditer(text, start, end):
        at = run.start()
        for word, tag in tagged(run[0]) if run[1] else [(run[0], "")]:
            for part, kind, key in _analysed(word):
                pieces.append((kind, key, at, at + len(part), part, tag))
                at += len(part)
    return pieces


@lru_cache(maxsize=65536)
def _analysed(word: str) -> list[tuple[str, str, str]]:
    parts = _parts(word) if "\u3400" <= word[0] <= "\u9fff" else [word]
    return [(part, *(meaning(part) or ("word" if part[0].isalpha() else "mark", stem(part)))) for part in parts]


def _parts(word: str) -> list[str]:
    """The words inside a dictionary compound: 承担责任, 不予受理, 签合同."""
    size = len(word)
    if size == 1 or meaning(word):
        return [word]
    for cut in range(size - 1, 1, -1):
        if meaning(word[:cut]) and (size - cut > 1 or word[cut] in _TRAILING):
            return [word[:cut], *_parts(word[cut:])]
    if word[0] in _LEADING and (word[0] in "不未无没" or meaning(word[1:])):
        return [word[0], *_parts(word[1:])]
    for cut in range(1, size - 1):
        if meaning(word[cut:]) and (cut > 1 or meaning(word[0])):
            return [*_parts(word[:cut]), word[cut:]]
    if size > 2 and word[-1] in _TRAILING:
        return [*_parts(word[:-1]), word[-1]]
    return [word]
