"""An opener that counts its items, such as 主要有三点：, must be followed by that many."""

import re
from collections.abc import Iterator
from itertools import takewhile

from core.bilingual import Bilingual
from core.folding import fold
from grounding.verifier.answer.claims import Claim
from grounding.verifier.answer.outline import Passage
from grounding.verifier.language.numerals import number
from grounding.verifier.language.wordlists import patterns
from grounding.verifier.verdict import Finding

_MISCOUNTED = Bilingual(
    "回答说有“{words}”，后面却列了 {listed} 项。", 'The answer announces "{words}", but goes on to list {listed}.'
)
_COUNT, _PICKS_SOME, _BARE_COUNT = patterns("answers", "announced_count", "picks_some", "bare_count")
_BRACKETS = re.compile(r"\([^()]*+\)")
_SEPARATORS = (";", ";|。|\\. ", "、", ",", "、|,|以及|或者?|[和及与]|\\b(?:and|or)\\b", "、|以及|或者?|[和及与]")


def check_counts(passages: list[Passage]) -> Iterator[Finding]:
    """Also lifts a bare count off the sentence that it opens, once it is known to be right."""
    for index, passage in enumerate(passages):
        for place, sentence in enumerate(passage.sentences):
            folded = fold(sentence.text)
            opener = folded.text[: folded.text.find(":") + 1]
            counts = list(_COUNT.finditer(opener, max(opener.rfind(","), 0)))
            if len(counts) != 1 or _PICKS_SOME.search(opener) or sentence.quotations:
                continue
            rest = "".join(
                [folded.text[len(opener) :], *(fold(each.text).text for each in passage.sentences[place + 1 :])]
            )
            possible = _in_line(rest) if rest else _in_lines(passage, passages[index + 1 :])
            if number(counts[0]["number"] or counts[0]["word"]) not in possible:
                words = sentence.part(*folded.span(*counts[0].span()))
                message = _MISCOUNTED.format(words=words.text, listed=possible[0])
                yield Finding("logic", message, words.start, words.end, "medium", final=not rest)
            elif folded.text != opener and _BARE_COUNT.fullmatch(opener):
                _lift(sentence, folded.span(0, len(opener))[1])


def _lift(sentence: Claim, length: int) -> None:
    sentence.framing += sentence.positions[:length]
    sentence.text, sentence.positions = sentence.text[length:], sentence.positions[length:]


def _in_line(text: str) -> list[int]:
    """Running text can be counted in several ways, and any of them will do."""
    text = _BRACKETS.sub("", text)
    first = re.split(r"。|\. ", text)[0]
    return [
        sum(any(map(str.isalnum, part)) for part in re.split(separator, words))
        for words in (first, text)
        for separator in _SEPARATORS
    ]


def _in_lines(opener: Passage, following: list[Passage]) -> list[int]:
    if not following:
        return [0]
    lines = [passage.line for passage in following]
    first = lines[0]
    if first.kind == "heading":
        headings = (line for line in lines if line.kind == "heading")
        count = sum(line.level == first.level for line in takewhile(lambda line: line.level >= first.level, headings))
        # A closing section, such as 建议, may have the same rank.
        return [count, count - 1]
    if first.kind == "row":
        return [len(list(takewhile(lambda line: line.kind == "row", lines)))]
    section = list(takewhile(lambda line: line.kind != "heading", lines))
    if first.is_item:
        listed = takewhile(lambda line: line.level >= first.level or line.continues, section)
        items = (line.is_item and line.level == first.level for line in listed)
        return [sum(items), *([] if opener.line.is_item else [sum(line.is_item for line in section)])]
    words = fold("".join(sentence.text for sentence in following[0].sentences)).text
    return [len(section), len(section) - 1, *_in_line(words)]
