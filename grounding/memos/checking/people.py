"""A person or a company must be spelt as in the contract, and a person act for the same party."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rapidfuzz import fuzz

from core.bilingual import Bilingual
from grounding.memos.checking import thresholds
from grounding.memos.checking.comments import Comment
from grounding.memos.checking.figures import DIFFERS
from grounding.memos.checking.statements import Span
from grounding.memos.checking.subject import Subject
from grounding.memos.checking.words import phrasing, says
from grounding.verifier import Source
from grounding.verifier.governing.sentences import Sentence
from grounding.verifier.language.parsed_text import ParsedText

_OTHER_SIDE = Bilingual(
    "“{words}”代表的是另一方，此处应为“{stated}”。", '"{words}" acts for another party. This one has "{stated}".'
)


class Person(NamedTuple):
    name: str
    sentence: Sentence
    acts_for: str | None = None  # a party's key


def check(subject: Subject) -> Iterator[Comment]:
    people = [person for source in subject.contracts for person in _people(source)]
    for name, person in {each.name: each for each in reversed(people)}.items():
        for match in re.finditer(_spellings(name), subject.text):
            if match[0] == name:
                yield from _check_side(subject, match.span(), [each for each in people if each.acts_for])
            elif _is_misspelt(subject, match[0], name):
                yield subject.comment(match.span(), "warning", "name", DIFFERS, [person.sentence], name, stated=name)


def _people(source: Source) -> Iterator[Person]:
    text = source.reading.text
    for match in phrasing("person").finditer(text):
        start, end = match.span(match.lastgroup or 0)
        for sentence in source.overlapping(start, end):
            party = _party_beside(sentence.sealed, (start, end)) if says("represents", sentence.written) else None
            yield Person(text[start:end], sentence, party)
    for name in source.profile.parties:
        if says("company", name) and (found := re.search(re.escape(name), text, re.IGNORECASE)):
            yield from (Person(found[0], each) for each in source.overlapping(*found.span()))


def _is_misspelt(subject: Subject, written: str, name: str) -> bool:
    """Not so for "Mr Renwick", nor for somebody else who is in the documents."""
    is_alike = not name.isascii() or fuzz.ratio(written, name) >= thresholds.MISSPELT_NAME
    return is_alike and not subject.is_in_sources(written)


def _spellings(name: str) -> str:
    """With one character of a Chinese given name changed, or one word of an English name."""
    parts, other = (re.split("( )", name), r"[A-Z][a-z]+") if name.isascii() else (list(name), r"[\u3400-\u9fff]")
    changed = range(0, len(parts), 2) if name.isascii() else range(1, len(parts)) if len(parts) > 2 else ()
    forms = ("".join([*map(re.escape, parts[:at]), other, *map(re.escape, parts[at + 1 :])]) for at in changed)
    return "|".join([re.escape(name), *forms])


def _party_beside(parsed: ParsedText, span: Span) -> str | None:
    """The party of "X, for the Buyer", or else the last one named before the person."""
    parties = parsed.of_kind("party")
    for party in parties:
        if parsed.span(party)[0] >= span[1] and says("for_party", parsed.text[: party.start]):
            return party.key
    return next((each.key for each in reversed(parties) if parsed.span(each)[1] <= span[0]), None)


def _check_side(subject: Subject, span: Span, signatories: list[Person]) -> Iterator[Comment]:
    name = subject.text[slice(*span)]
    own = [each for each in signatories if each.name == name]
    if own and says("represents", subject.clause(span)):
        source = own[0].sentence.source
        party = _party_beside(ParsedText(subject.text, names=source.parties), span)
        right = [each for each in signatories if each.sentence.source is source and each.acts_for == party]
        if right and all(each.name != name for each in right):
            stated = right[0].name
            yield subject.comment(span, "warning", "name", _OTHER_SIDE, [right[0].sentence], stated=stated)
