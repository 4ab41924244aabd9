"""The patterns and word lists in `words/`. They are written for folded text, unless their comment says otherwise."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

_WORDS: dict[str, Any] = {
    name: entry
    for file in (files(__package__) / "words").iterdir()
    for name, entry in tomllib.loads(file.read_text(encoding="utf-8")).items()
}


@cache
def phrasing(name: str) -> re.Pattern[str]:
    """In a pattern `{other}` stands for another."""
    return _compiled(_WORDS[name])


@cache
def phrasings(table: str) -> dict[str, re.Pattern[str]]:
    return {name: _compiled(text) for name, text in _WORDS[table].items()}


def says(name: str, text: str) -> bool:
    return bool(phrasing(name).search(text))


def labels(table: str, text: str) -> set[str]:
    """The names of a table's patterns that occur in the text."""
    return {name for name, found in phrasings(table).items() if found.search(text)}


def _compiled(text: str) -> re.Pattern[str]:
    return re.compile(re.sub(r"\{([a-z_]{3,})\}", lambda other: f"(?:{phrasing(other[1]).pattern})", text), re.VERBOSE)
