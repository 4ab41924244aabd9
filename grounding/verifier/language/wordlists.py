"""Loads the word lists in `words/`."""

import re
import tomllib
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from typing import Any


@cache
def load(name: str) -> dict[str, Any]:
    return tomllib.loads((files(__package__) / "words" / f"{name}.toml").read_text(encoding="utf-8"))


def phrases(text: str) -> list[str]:
    return [phrase.replace("_", " ") for phrase in text.split()]


def groups(text: str) -> list[list[str]]:
    return [phrases(line) for line in text.splitlines() if line.strip()]


def any_of(words: Iterable[str]) -> str:
    """A pattern for the longest of `words`, which never stops inside an English word."""
    ordered = sorted(set(words), key=lambda word: (-len(word), word))
    return "(?:" + "|".join(map(_whole, ordered)) + ")"


def _whole(word: str) -> str:
    return re.escape(word) + ("(?![a-z])" if word[-1].isascii() and word[-1].isalpha() else "")


@cache
def pattern(name: str, file: str = "patterns") -> re.Pattern[str]:
    """A pattern of a file in `words/`, in which `{other}` stands for another there or in `patterns.toml`."""
    return re.compile(_expanded(name, file), re.VERBOSE)


def _expanded(name: str, file: str) -> str:
    source = load(file).get(name) or load("patterns")[name]
    return re.sub(r"\{([a-z_]+)\}", lambda other: f"(?:{_expanded(other[1], file)})", source)


def patterns(file: str, *names: str) -> list[re.Pattern[str]]:
    return [pattern(name, file) for name in names]
