"""Cuts a source's chunks into sentences, each tied to its heading and its lead-in."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from core.folding import fold
from grounding.verifier.governing.phrasing import phrasing, says
from grounding.verifier.governing.sentences import Sentence
from grounding.verifier.language.wordlists import pattern
from grounding.verifier.thresholds import SHORTEST_LEAD_IN
from ingestion.reading.types import Chunk

if TYPE_CHECKING:
    from grounding.verifier.governing.source import Source

_END, _LIST_OPENING, _CAPTION = map(pattern, ("sentence_end", "list_opening", "caption"))
_LABEL, _MAY_BE_LABEL, _AFTER_REFERENCE = map(pattern, ("label", "may_be_label", "after_reference"))
_LONGEST = 4000  # characters; text with no full stops is cut here, so that no step grows with it


def cut_sentences(source: "Source") -> list[Sentence]:
    sentences: list[Sentence] = []
    last_of_chunk: dict[int | None, Sentence] = {}
    heading = None
    paragraph = 0
    for index, chunk in enumerate(source.reading.chunks):
        previous = sentences[-1] if sentences else None
        lead_in = None if chunk.cells else last_of_chunk.get(chunk.lead_in) or _unmarked_lead_in(previous, chunk)
        # An amendment's recital opens the whole document, and is no part of any one instruction.
        is_amending = source.profile.kind == "amendment" or source.profile.revises
        is_recital = lead_in and is_amending and not lead_in.chunk.path
        lead_in = None if is_recital and lead_in and not says("has_reference", lead_in.written.lower()) else lead_in
        is_in_table = chunk.kind == "row" and previous and previous.chunk.kind == "row"
        paragraph += chunk.kind != "heading" and not lead_in and not is_in_table
        if heading and heading.chunk.article and heading.chunk.article not in (chunk.article, *chunk.path):
            heading = None
        whole = Sentence(source, chunk, chunk.start, chunk.end, len(sentences), paragraph, lead_in, heading)
        if own := [] if chunk.kind == "contents" else [whole] if chunk.cells else _cut(whole):
            sentences += own
            last_of_chunk[index] = own[-1]
            heading = own[-1] if chunk.kind == "heading" else heading
    return sentences


def _unmarked_lead_in(previous: Sentence | None, chunk: Chunk) -> Sentence | None:
    """The opening of a list whose items have no numbers, or numbers that make them provisions of their own."""
    if previous is None or chunk.kind == "heading":
        return None
    if previous.introduces and previous.end - previous.start > SHORTEST_LEAD_IN:
        return previous
    return previous.lead_in if previous.runs_on else None


def _cut(whole: Sentence) -> list[Sentence]:
    chunk = whole.chunk
    found: list[Sentence] = []
    for label, start, end in _spans(whole.written):
        sentence = replace(whole, start=chunk.start + start, end=chunk.start + end, index=whole.index + len(found))
        sentence.is_heading = chunk.kind == "heading"
        if found:
            _go_on(found[-1], sentence, label)
        elif start and end < len(whole.written) and _CAPTION.fullmatch(sentence.written):
            sentence.is_heading = True
        found.append(sentence)
    return found


def _go_on(previous: Sentence, sentence: Sentence, label: str) -> None:
    """Ties a sentence to a caption, or to the opening of a list, earlier in its own paragraph."""
    sentence.label = label
    sentence.heading = previous if previous.is_heading else previous.heading
    if previous.introduces:
        sentence.lead_in = previous
    elif previous.runs_on:
        sentence.lead_in = previous.lead_in


def _spans(text: str) -> Iterator[tuple[str, int, int]]:
    """The label, if any, and the span of each sentence."""
    ends = {match.end() for found in (_END, _LIST_OPENING) for match in found.finditer(text)}
    start = 0
    for end in sorted({*ends, len(text)}):
        for at in range(start, end, _LONGEST):
            piece = text[at : min(end, at + _LONGEST)]
            body = piece[_label_length(piece) :].lstrip()
            if any(map(str.isalnum, body)) and body.strip() not in ("and", "or", "and/or"):
                first = at + len(piece) - len(body)
                yield text[at:first].strip(), first, first + len(body.rstrip())
        start = end


def _label_length(piece: str) -> int:
    if not _MAY_BE_LABEL.match(piece):
        return 0
    opening = fold(piece[:40])
    label = _LABEL.match(opening.text)
    if label is None:
        return 0
    length = opening.span(0, label.end())[1]
    # 第五条规定的… opens with a reference, not with a label.
    is_reference = _AFTER_REFERENCE.match(piece, length) or phrasing("opens_with_reference").match(piece.lstrip())
    return 0 if is_reference else length
