"""Telling whether some text quotes a document."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from ingestion.reading.folding import fold

# Chinese characters, or words. A shorter run is a turn of phrase that any text might have.
QUOTATION_TOKENS = 10
TOKEN = re.compile(r"[a-z]+|\d+|\w")


class Quotations:
    def __init__(self, texts: Iterable[str]) -> None:
        self._runs = {run for text in texts for run in _runs(text)}

    def are_in(self, value: Any) -> bool:
        """Whether a text, or any text inside a JSON value, has a run of the document's words."""
        if isinstance(value, str):
            return bool(self._runs) and not self._runs.isdisjoint(_runs(value))
        if isinstance(value, dict):
            value = list(value.values())
        return isinstance(value, list | tuple) and any(map(self.are_in, value))


def _runs(text: str) -> Iterator[int]:
    tokens = TOKEN.findall(fold(text).text)
    return map(hash, zip(*(tokens[offset:] for offset in range(QUOTATION_TOKENS)), strict=False))
