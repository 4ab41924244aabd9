"""A party is wrong where the words around it go with its counterparty in the source, and not with it."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from grounding.memos.checking import thresholds
from grounding.memos.checking.comments import Comment
from grounding.memos.checking.figures import DIFFERS
from grounding.memos.checking.statements import Span
from grounding.memos.checking.subject import Subject, overlap
from grounding.memos.checking.words import says
from grounding.verifier.checks.word_presence import Around, Spot, affinity, nearness
from grounding.verifier.governing.sentences import Sentence
from grounding.verifier.language.parsed_text import ParsedText
from grounding.verifier.language.roles import Parts, find_parts
from grounding.verifier.language.tokens import Token


class _Match(NamedTuple):
    """A party of the statement beside one of a source."""

    span: Span
    key: str
    spot: Spot
    weight: float

    @property
    def agrees(self) -> bool:
        return self.key == self.spot.token.key


def check(subject: Subject) -> Iterator[Comment]:
    found = dict.fromkeys([*subject.cited, *subject.candidates[: thresholds.RIVAL_SENTENCES]])
    sentences = [each for each in found if not (each.only_names or subject.governing.flaw(each))]
    matches: list[_Match] = []
    for source in dict.fromkeys(each.source for each in sentences):
        # Each document has its own names for its parties.
        parsed = ParsedText(subject.text, names=source.parties)
        matches += _matches(parsed, [each for each in sentences if each.source is source])
    for span in dict.fromkeys(each.span for each in matches):
        rivals = [each for each in matches if overlap(each.span, span)]
        best = max(rivals, key=lambda each: each.weight)
        is_open = any(each.agrees and each.weight >= thresholds.AGREEING_SHARE * best.weight for each in rivals)
        if not is_open and _is_swap(subject, best):
            yield subject.comment(span, "warning", "party", DIFFERS, [best.spot.sentence], stated=best.spot.written)


def _is_swap(subject: Subject, match: _Match) -> bool:
    sentence = match.spot.sentence
    if match.weight < thresholds.OTHER_PARTY or subject.is_quoted(match.span):
        return False
    if says("from_other_side", subject.clause(match.span)) != says("from_other_side", sentence.written):
        return False
    # 我司 or 被申请人 may be the writer's word for the very party.
    are_both_parties = {match.key, match.spot.token.key} <= sentence.source.parties.by_key.keys()
    is_opposed = are_both_parties or (
        bool(subject.findings(["party"], match.span, sure=True)) and subject.is_in_sources(match.key)
    )
    return is_opposed and subject.closeness(match.span, [sentence])[0] >= thresholds.LEAST_SHARED_BY_PARTY


def _matches(parsed: ParsedText, sentences: list[Sentence]) -> Iterator[_Match]:
    parts = find_parts(parsed)
    for own in parsed.of_kind("party"):
        words = {each: each.bulk * nearness(each, own) for each in parsed.content if each.kind != "party"}
        pairs = {pair: nearness(first, own) for pair, first in parsed.pairs.items() if own.key not in pair}
        played = _played(own, parts)
        for spot in (Spot(sentence, token) for sentence in sentences for token in sentence.parsed.of_kind("party")):
            theirs = _played(spot.token, spot.sentence.parts)
            # Who pays is no rival to who is paid.
            if own.key == spot.token.key or _receives(parsed, own) == _receives(spot.parsed, spot.token):
                shared = {key for key, _ in played & theirs}
                weight = affinity(Around(words, pairs), spot) + sum(words[each] for each in words if each.key in shared)
                yield _Match(parsed.span(own), own.key, spot, weight / math.sqrt(sum(words.values()) or 1))


def _played(party: Token, parts: Parts) -> set[tuple[str, str]]:
    """The words in which it has a role, each with that role."""
    return {(word.key, role) for word, roles in parts.items() for role, named in roles.items() if party in named}


def _receives(parsed: ParsedText, party: Token) -> bool:
    return says("addressed", parsed.text[: party.start])
