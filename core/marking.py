"""Cutting text at the edges of spans, so that a template can mark them without any HTML being built here."""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple


class Piece(NamedTuple):
    text: str
    marks: str  # the names of the spans that cover it, as CSS classes


def marked(text: str, spans: Iterable[tuple[int, int, str]], start: int = 0, end: int | None = None) -> list[Piece]:
    """The pieces of `text[start:end]`. Spans are (start, end, name), and may overlap."""
    end = len(text) if end is None else end
    inside = [(max(left, start), min(right, end), name) for left, right, name in spans if left < end and right > start]
    edges = sorted({start, end, *(edge for left, right, _ in inside for edge in (left, right))})
    return [
        Piece(text[left:right], " ".join(sorted({name for a, b, name in inside if a <= left and right <= b})))
        for left, right in pairwise(edges)
    ]
