"""Finds a quotation in the sources: exactly, after folding, with its pieces in order."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from core.folding import fold
from grounding.verifier.checks.word_presence import Spot
from grounding.verifier.governing.sentences import Sentence
from grounding.verifier.governing.source import Source, one_quote_mark
from grounding.verifier.language.wordlists import pattern

_ELLIPSIS = re.compile(r"[\[(]?(?:…+|\.{3,}|。{3,}|·{3,})[\])]?")
_MARKUP = pattern("inert_markup", "markup")
_QUOTE_PREFIX = re.compile(r"(?<=\n)[ >]*+")
_EDGES = ",;:。.!?、\"' "
_LONGEST_GAP = 1500
_MOST_PLACES = 12
_MOST_OPENINGS = 500  # bounds the work where a quotation opens with a word that its source has everywhere


@dataclass(frozen=True)
class Place:
    """Where a quotation stands: one span of the source for each piece between its ellipses."""

    source: Source
    spans: tuple[tuple[int, int], ...]

    @property
    def sentences(self) -> list[Sentence]:
        return [sentence for span in self.spans for sentence in self.source.overlapping(*span)]

    @property
    def is_whole(self) -> bool:
        """Whether it is whole sentences in a row, which need no lead-in from outside to be read rightly."""
        sentences = self.sentences
        (start, end), text = self.spans[0], self.source.reading.text
        cut_off = text[sentences[0].start : max(start, sentences[0].start)] + text[end : sentences[-1].end]
        is_open = sentences[-1].written.endswith((":", "：")) or not set(sentences).issuperset(sentences[0].lead_ins)
        is_heading = all(sentence.is_heading for sentence in sentences)
        return len(self.spans) == 1 and not (is_open or is_heading or any(map(str.isalnum, cut_off)))

    @property
    def spots(self) -> list[Spot]:
        return [spot for span in self.spans for spot in self.between(*span)]

    def between(self, start: int, end: int) -> list[Spot]:
        """The tokens of the source that lie wholly in a span."""
        return [
            Spot(sentence, token)
            for sentence in self.source.overlapping(start, end)
            for token in sentence.parsed.tokens
            for first, last in [sentence.parsed.span(token)]
            if start <= first and last <= end
        ]


def pieces(quotation: str) -> list[str]:
    shown = _MARKUP.sub("", _QUOTE_PREFIX.sub("", quotation))
    parts = _ELLIPSIS.split(one_quote_mark(fold(shown, tight=True).text))
    return [piece for part in parts if (piece := part.strip(_EDGES))]


def places(quotation: str, sources: Sequence[Source]) -> list[Place]:
    parts = pieces(quotation)
    found = (place for source in sources if parts for place in islice(_places(parts, source), _MOST_PLACES))
    return [place for place in found if place.sentences]


def _places(parts: list[str], source: Source) -> Iterator[Place]:
    text = source.levelled
    if not all(part in text for part in parts):
        return
    for start in islice(_occurrences(parts[0], text), _MOST_OPENINGS):
        spans = [(start, start + len(parts[0]))]
        for part in parts[1:]:
            at = text.find(part, spans[-1][1], spans[-1][1] + _LONGEST_GAP + len(part))
            spans.append((at, at + len(part)))
            if at < 0:
                break
        else:
            place = Place(source, tuple(source.tight.span(*span) for span in spans))
            if not any(_splits_a_word(source, edge) for span in place.spans for edge in span):
                yield place


def _occurrences(words: str, text: str) -> Iterator[int]:
    start = -1
    while (start := text.find(words, start + 1)) >= 0:
        yield start


def _splits_a_word(source: Source, edge: int) -> bool:
    """500元 is not quoted from 1,500元, nor "lawful" from "unlawful"."""
    pair = source.reading.text[max(edge - 1, 0) : edge + 1]
    if len(pair) == 2 and pair.isascii() and pair.isalnum():
        return True
    parsed_texts = (sentence.parsed for sentence in source.overlapping(edge, edge))
    spans = (parsed.span(token) for parsed in parsed_texts for token in parsed.of_kind("value"))
    before = source.reading.text[max(edge - 3, 0) : edge]
    return any(start < edge < end for start, end in spans) and before != "人民币"
