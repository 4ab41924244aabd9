"""Finds the provisions that qualify a sentence: exceptions that refer to it or that it refers to, and definitions."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from core.folding import fold
from grounding.verifier.governing.addresses import is_at, sentences_at
from grounding.verifier.governing.phrasing import phrasing, says
from grounding.verifier.governing.sentences import Sentence
from grounding.verifier.governing.source import Source


class Qualifying(NamedTuple):
    sentence: Sentence
    role: Literal["exception", "definition"]


def qualifiers_of(sentence: Sentence, sources: Sequence[Source]) -> list[Qualifying]:
    """`sources` are the documents of the sentence's matter, the amended one first."""
    # Each edition of a law refers to its own articles, by its own numbers.
    sources = [sentence.source] if sentence.source.is_superseded else [s for s in sources if not s.is_superseded]
    exceptions = [*_referring(sentence, sources), *_referred_to(sentence, sources[0]), *_following(sentence)]
    found = [Qualifying(each, "exception") for each in exceptions]
    found += [Qualifying(each, "definition") for each in _definitions(sentence, sources[0])]
    return [each for each in dict.fromkeys(found) if each.sentence not in (sentence, *sentence.lead_ins)]


def cases_of(exception: Sentence) -> list[Sentence]:
    """The sentences that say when it applies: itself, its list, or another article's list."""
    return [exception, *exception.items, *_borrowed(exception)]


def borrowing(case: Sentence) -> list[Sentence]:
    """The sentences that take over a list's cases, as 有本法第四十二条规定情形之一的 does."""
    return [each for each in case.source.limiting if case.lead_in and case in _borrowed(each)]


def _borrowed(sentence: Sentence) -> list[Sentence]:
    return [
        each
        for token in sentence.parsed.of_kind("reference")
        if token.reference and phrasing("after_borrowed_cases").match(sentence.parsed.text, token.end)
        for each in sentences_at(token.reference, [sentence.source])
        if each.lead_in
    ]


def _referring(sentence: Sentence, sources: Sequence[Source]) -> Iterator[Sentence]:
    """第四十二条 bars 第四十条. An amendment's numbers are those of the contract."""
    is_main = sentence.source is sources[0]
    own = {token.key for token in sentence.parsed.of_kind("reference")}
    for limit in (each for source in sources for each in source.limiting):
        if limit.index == sentence.index and limit.source is sentence.source:
            continue
        for token in limit.parsed.of_kind("reference"):
            is_yielding = says("before_yielding", limit.parsed.text[: token.start])
            if token.reference and token.reference.steps and not is_yielding:
                is_relative = token.reference.steps[0].level in ("paragraph", "item")
                is_there = (
                    is_main
                    and is_at(sentence, token.reference)
                    and (not is_relative or limit.shares_provision(sentence))
                )
                if is_there or (not is_main and token.key in own):
                    yield limit


def _referred_to(sentence: Sentence, source: Source) -> Iterator[Sentence]:
    """除第九条另有约定外, or "subject to Section 9"."""
    for each in (*sentence.lead_ins, sentence):
        for token in each.parsed.of_kind("reference"):
            if token.reference and says("before_yielding", each.parsed.text[: token.start]):
                yield from (other for other in sentences_at(token.reference, [source]) if not other.is_heading)


def _following(sentence: Sentence) -> Iterator[Sentence]:
    """Provisos, and limits on 前款 or 前条."""
    provision = sentence.chunk.provision
    for later in sentence.source.sentences[sentence.index + 1 :]:
        if later.chunk.provision > provision + 1:
            return
        text = fold(later.written).text
        back = phrasing("preceding").search(text) if says("limits_reference", text) else None
        is_own = later.chunk.provision == provision
        is_proviso = later is sentence.next and (later.is_proviso or says("overrides", text))
        if is_proviso or (back and (back.lastgroup == "article") != is_own):
            yield later


def _definitions(sentence: Sentence, source: Source) -> Iterator[Sentence]:
    for definition in source.reading.definitions:
        term = definition.names[0]
        if not definition.is_party and len(term) > 2 and term in sentence.written:
            defining = source.overlapping(definition.start, definition.end)
            yield from (each for each in defining if term in each.written and says("defines", fold(each.written).text))
