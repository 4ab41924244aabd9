"""Loads the patterns of `words.toml`."""

import re
import tomllib
from functools import cache
from importlib.resources import files


@cache
def phrasing(name: str) -> re.Pattern[str]:
    patterns = tomllib.loads((files(__package__) / "words.toml").read_text(encoding="utf-8"))
    return re.compile(patterns[name], re.VERBOSE | re.IGNORECASE)


def says(name: str, text: str) -> bool:
    return phrasing(name).search(text) is not None
