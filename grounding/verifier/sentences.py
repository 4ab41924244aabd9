"""Cuts a source's chunks into the sentences that serve as evidence."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any

from grounding.verifier.language.references import Step, steps
from grounding.verifier.language.statement import Statement, Token
from grounding.verifier.language.wordlists import pattern
from grounding.verifier.tables import spelled_out
from ingestion.reading.folding import fold
from ingestion.reading.types import Chunk

if TYPE_CHECKING:
    from grounding.verifier.source import Source

_END = pattern("sentence_end")
_LABEL = pattern("label")
_CAPTION = pattern("caption")
_TICKED = re.compile("[☑☒■✓√✔]")
_UNTICKED = re.compile(r"[□☐][^□☐☑☒■✓√✔，。；,;\n]*")
_LONGEST = 1500  # characters; text with no full stops is cut here, so that no step grows with it


@dataclass(eq=False)
class Sentence:
    source: "Source"
    chunk: Chunk
    start: int
    end: int
    index: int
    paragraph: int  # counted through the document; the items of a list share their lead-in's
    lead_in: "Sentence | None" = None
    heading: "Sentence | None" = None
    label: str = ""  # of an item that runs on inside its chunk
    is_caption: bool = False  # a few words that head their own paragraph: "2. Deposit. Buyer shall…"
    vector: Any = field(default=None, repr=False)  # its embedding, once one has been needed
    surroundings: dict[Token, dict[str, float]] = field(default_factory=dict, repr=False)

    @property
    def is_heading(self) -> bool:
        return self.is_caption or self.chunk.kind == "heading"

    @property
    def written(self) -> str:
        return self.source.reading.text[self.start : self.end]

    @cached_property
    def statement(self) -> Statement:
        if self.chunk.cells:
            return Statement(*spelled_out(self.source.reading, self.chunk, self.source.unit_of(self)), self.source.cast)
        text = self.written
        positions: range | list[int] = range(self.start, self.end)
        if _TICKED.search(self.source.reading.text, self.chunk.start, self.chunk.end):
            # An option that was left unticked is no part of the agreement.
            unticked = {at for match in _UNTICKED.finditer(text) for at in range(*match.span())}
            positions = [at for at in positions if at - self.start not in unticked]
            text = "".join(text[at - self.start] for at in positions)
        return Statement(text, positions, self.source.cast)

    @cached_property
    def lead_ins(self) -> list["Sentence"]:
        return [*self.lead_in.lead_ins, self.lead_in] if self.lead_in else []

    @cached_property
    def context(self) -> list["Sentence"]:
        """What a reader has in mind on reaching this sentence."""
        return [*([self.heading] if self.heading and self.heading not in self.lead_ins else []), *self.lead_ins]

    @cached_property
    def address(self) -> tuple[tuple[Step, ...], tuple[Step, ...]]:
        """The divisions above its article, and the steps from the article down."""
        divisions, provision = _address(self.chunk.path, self.chunk.article)
        return divisions, provision + (_steps(self.label) if self.label else ())

    @property
    def previous(self) -> "Sentence | None":
        return self._neighbour(self.index - 1)

    @property
    def next(self) -> "Sentence | None":
        return self._neighbour(self.index + 1)

    def _neighbour(self, index: int) -> "Sentence | None":
        sentences = self.source.sentences
        is_inside = 0 <= index < len(sentences) and sentences[index].chunk.provision == self.chunk.provision
        return sentences[index] if is_inside else None


def _address(path: tuple[str, ...], article: str | None) -> tuple[tuple[Step, ...], tuple[Step, ...]]:
    depth = path.index(article) if article in path else 0
    provision: tuple[Step, ...] = ()
    for own in map(_steps, path[depth:]):
        # 5.1 under 第五条 repeats its parent's number.
        repeats = len(own) > len(provision) and all(a.number == b.number for a, b in zip(own, provision, strict=False))
        provision = own if repeats else provision + own
    return tuple(step for label in path[:depth] for step in _steps(label)), provision


@lru_cache(maxsize=8192)
def _steps(label: str) -> tuple[Step, ...]:
    folded = fold(label).text
    own = _LABEL.match(f"{folded} ")
    return steps(own[0] if own else folded)


def cut_sentences(source: "Source") -> list[Sentence]:
    reading = source.reading
    sentences: list[Sentence] = []
    last_of_chunk: dict[int | None, Sentence] = {}
    heading = None
    paragraph = 0
    for index, chunk in enumerate(reading.chunks):
        if chunk.kind == "contents":
            continue
        previous = sentences[-1] if sentences else None
        continues = chunk.lead_in is not None or (chunk.kind == "row" and previous and previous.chunk.kind == "row")
        paragraph += chunk.kind != "heading" and not continues
        if heading and heading.chunk.article and heading.chunk.article not in (chunk.article, *chunk.path):
            heading = None
        lead_in = None if chunk.cells else last_of_chunk.get(chunk.lead_in)
        for label, start, end in [("", chunk.start, chunk.end)] if chunk.cells else _spans(reading.text, chunk):
            sentence = Sentence(source, chunk, start, end, len(sentences), paragraph, lead_in, heading, label)
            if (previous := last_of_chunk.get(index)) and _is_caption(previous):
                previous.is_caption, sentence.heading = True, previous
            elif previous:
                sentence.heading = previous.heading
            sentence.lead_in = _inline_lead_in(sentence, last_of_chunk.get(index)) or lead_in
            sentences.append(sentence)
            last_of_chunk[index] = sentence
        if chunk.kind == "heading":
            heading = last_of_chunk.get(index, heading)
    return sentences


def _is_caption(sentence: Sentence) -> bool:
    label = sentence.source.reading.text[sentence.chunk.start : min(sentence.start, sentence.chunk.start + 40)]
    return bool(_LABEL.fullmatch(fold(label).text)) and bool(_CAPTION.fullmatch(sentence.written))


def _inline_lead_in(sentence: Sentence, previous: Sentence | None) -> Sentence | None:
    """The opening of a list that runs on inside one paragraph, after a colon."""
    if previous is None:
        return None
    if previous.written.endswith((":", "：")):
        return previous
    runs_on = previous.written.endswith((";", "；")) and previous.lead_in and previous.lead_in.chunk is sentence.chunk
    return previous.lead_in if runs_on else None


_LIST_OPENING = re.compile(
    r"[:：](?=\s*(?:[(（]\w{1,3}[)）]|\d[.．、](?!\d))|[^:：。.;；]{1,120}[;；][^。]{1,400}[。;；])"
)


def _spans(text: str, chunk: Chunk) -> Iterator[tuple[str, int, int]]:
    body = text[chunk.start : chunk.end]
    ends = {match.end() for found in (_END, _LIST_OPENING) for match in found.finditer(body)}
    start = 0
    for end in sorted({*ends, len(body)}):
        for piece in range(start, end, _LONGEST):
            first, last = _without_label(body, piece, min(end, piece + _LONGEST))
            if any(map(str.isalnum, body[first:last])):
                yield body[piece:first].strip() if piece else "", chunk.start + first, chunk.start + last
        start = end


def _without_label(text: str, start: int, end: int) -> tuple[int, int]:
    opening = fold(text[start : min(end, start + 40)])
    label = _LABEL.match(opening.text)
    # 第五条规定的… opens with a reference, not with a label.
    if label and not re.match("规定|所|的|第|中|、|和|至|of |and |shall ", opening.text[label.end() :]):
        start += opening.span(0, label.end())[1]
    piece = text[start:end]
    return end - len(piece.lstrip()), start + len(piece.rstrip())
