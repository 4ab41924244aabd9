"""Telling whether some text quotes a document."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from core.folding import fold

# Texts are compared in runs of this many Chinese characters, or words.
RUN_TOKENS = 10
# Any text may share a statute's name or a stock phrase, so a line must share half of its runs, or this many in a row.
RUNS_IN_A_ROW = 15
TOKEN = re.compile(r"[a-z]+|\d+|\w")


class Quotations:
    def __init__(self, texts: Iterable[str]) -> None:
        self._runs = {run for text in texts for run in _runs(text)}

    def are_in(self, value: Any) -> bool:
        """Whether a text, or any text inside a JSON value, has a line that quotes the document."""
        if isinstance(value, str):
            return bool(self._runs) and any(map(self._is_quoted_by, value.splitlines()))
        if isinstance(value, dict):
            value = list(value.values())
        return isinstance(value, list | tuple) and any(map(self.are_in, value))

    def _is_quoted_by(self, line: str) -> bool:
        shared = bytes(run in self._runs for run in _runs(line))
        return any(shared) and (2 * sum(shared) >= len(shared) or b"\1" * RUNS_IN_A_ROW in shared)


def _runs(text: str) -> Iterator[int]:
    tokens = TOKEN.findall(fold(text).text)
    return map(hash, zip(*(tokens[offset:] for offset in range(RUN_TOKENS)), strict=False))
