"""What each known word means: its kind (a force, a party, a plain word) and the key shared by its synonyms."""

from functools import cache, lru_cache
from typing import NamedTuple

import Stemmer

from grounding.verifier.language.wordlists import groups, load, phrases

_STEMMER = Stemmer.Stemmer("english", 0)


class Meaning(NamedTuple):
    kind: str
    key: str


@lru_cache(maxsize=65536)
def stem(phrase: str) -> str:
    return " ".join(_STEMMER.stemWords(phrase.split(" "))) if phrase.isascii() else phrase


def meaning(phrase: str) -> Meaning | None:
    exact, stemmed = _entries()
    return exact.get(phrase) or (stemmed.get(stem(phrase)) if phrase.isascii() else None)


def key_of(phrase: str) -> str:
    known = meaning(phrase)
    return known.key if known else stem(phrase)


@cache
def openings() -> frozenset[str]:
    """Every proper prefix of a known phrase, so that a search for the longest one can stop early."""
    exact, _ = _entries()
    listed = [*exact, *(word for group in _vocabulary() for word in group)]
    return frozenset(phrase[:length] for phrase in listed for length in range(1, len(phrase)))


@cache
def synonyms() -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for group in (*_vocabulary(), *groups(load("parties")["roles"])):
        found.setdefault(key_of(group[0]), []).extend(group)
    return found


def _vocabulary() -> list[list[str]]:
    terms = [[term] for line in groups(load("terms")["look_alikes"]) for term in line]
    return [*terms, *(group for language in ("chinese", "english") for group in groups(load("synonyms")[language]))]


@cache
def _entries() -> tuple[dict[str, Meaning], dict[str, Meaning]]:
    exact: dict[str, Meaning] = {}
    stemmed: dict[str, Meaning] = {}
    for kind, keys in load("grammar").items():
        for key, words in keys.items():
            for word in phrases(words):
                exact.setdefault(word, Meaning(kind, word if kind == "word" else key))
    grammar = {word for word, known in exact.items() if known.kind != "word"}
    for group in _vocabulary():
        for word in set(group) - grammar:
            # Stemming joins words that a listed spelling keeps apart, such as `several` and `severally`.
            exact[word] = Meaning("word", stem(group[0]))
            stemmed[stem(word)] = exact[word]
    for group in groups(load("parties")["roles"]):
        for word in group:
            exact[word] = exact[f"{word}s"] = Meaning("party", group[0])
    roles = [(word, known.key) for word, known in exact.items() if known.kind == "party" and word[-1] in "人方"]
    for prefix in phrases(load("parties")["prefixes"]):
        for word, key in roles:
            exact.setdefault(prefix + word, Meaning("party", prefix + key))
    return exact, stemmed


# Acts with legal effect.
OPERATIVE = frozenset(map(key_of, phrases(load("terms")["operative"])))
RESTRICTIVE = frozenset(map(key_of, phrases(load("terms")["restrictive"])))
