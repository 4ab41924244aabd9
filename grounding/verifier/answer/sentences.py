"""Cuts a line into sentences, and reads a table's row with the names of its columns."""

import re
from collections.abc import Iterator
from itertools import zip_longest

from core.folding import fold
from grounding.verifier.answer.claims import Claim, Span, text_at
from grounding.verifier.answer.frames import framed_claim
from grounding.verifier.answer.markdown import Line
from grounding.verifier.language.wordlists import patterns

_END, _IDLE, _ANNOUNCES_LIST = patterns("answers", "sentence_end", "idle_header", "announces_list")
_COLON = re.compile(r"：|:(?!\d)")
_LIST_JOINT = re.compile(r" ?(?:and|or|以及|或者?|并且?)[,，]?")  # the end of "(a) rent; and"
_LONGEST_BRACKET = 300  # past this, an open bracket was never meant to close


def sentence_positions(answer: str, line: Line, quoted: set[int]) -> Iterator[list[int]]:
    """A line of a blockquote is one quotation, and so is not cut."""
    text = text_at(answer, line.positions)
    start = 0
    for match in () if line.is_quoted else _END.finditer(text):
        is_inside = line.positions[match.end() - 1] in quoted or _is_in_brackets(text, start, match.end())
        if not (is_inside or _LIST_JOINT.fullmatch(text, match.end())):
            yield line.positions[start : match.end()]
            start = match.end()
    if text[start:].strip():
        yield line.positions[start:]


def _is_in_brackets(text: str, start: int, end: int) -> bool:
    if end - start >= _LONGEST_BRACKET:
        return False
    opened = text[start:end]
    return opened.count("（") + opened.count("(") > opened.count("）") + opened.count(")")


def quote_whole(claim: Claim) -> None:
    """Makes a blockquote's words a quotation, unless its own marks already enclose them."""
    words = [at for at, character in zip(claim.positions, claim.text, strict=True) if character.isalnum()]
    if words and not any(start <= words[0] and words[-1] < end for start, end in claim.quotations):
        claim.quotations = [(claim.positions[0], claim.positions[-1] + 1)]


def carry_opening(sentences: list[Claim]) -> None:
    """Reads B in 不包括：A；B。 together with the words before the colon."""
    opening = None
    for sentence in sentences:
        if colon := _COLON.search(sentence.text):
            opening = sentence.part(0, colon.end())
            opening = opening if _ANNOUNCES_LIST.search(fold(opening.text).text) else None
        elif opening and sentence.text:
            sentence.asserts = True
            sentence.prefix(opening)
        if not sentence.text.endswith((";", "；")):
            opening = None


def row_claim(answer: str, header: list[list[int]], cells: list[list[int]], quotations: list[Span]) -> Claim:
    filled = [cell for cell in cells if cell]
    row = Claim(filled[0][0], filled[-1][-1] + 1, "", [])
    for name, cell in reversed(list(zip_longest(header, cells, fillvalue=list[int]()))):
        row.prefix(_cell_claim(answer, cell, quotations), "，")
        if _IDLE.fullmatch(fold(text_at(answer, name)).text):
            row.framing += name
        else:
            row.prefix(_cell_claim(answer, name, quotations), " ")
    return row


def _cell_claim(answer: str, cell: list[int], quotations: list[Span]) -> Claim:
    claim = framed_claim(answer, cell, quotations)
    # The last character of a <br> is kept to part the words, and reads as a space.
    breaks = (answer.endswith(("<br>", "<br/>", "<br />"), 0, at + 1) for at in claim.positions)
    claim.text = "".join(" " if is_break else each for is_break, each in zip(breaks, claim.text, strict=True))
    return claim
