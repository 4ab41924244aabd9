"""The figures of the sources that a memo's figure could stand for, weighed by the words around each.

This finds what a terse or freely worded statement is about, where it repeats no passage.
"""

import math
from functools import cached_property
from typing import NamedTuple

from grounding.memos.checking import thresholds
from grounding.memos.checking.subject import Subject
from grounding.memos.checking.words import says
from grounding.verifier import MemoryCorpus
from grounding.verifier.checks.word_presence import Around, Spot, affinity
from grounding.verifier.governing.sentences import Sentence
from grounding.verifier.governing.source import search_terms
from grounding.verifier.language.parsed_text import ParsedText
from grounding.verifier.language.quantity import Quantity
from grounding.verifier.language.tokens import Token
from grounding.verifier.thresholds import NEARNESS_DECAY


class Counterpart(NamedTuple):
    spot: Spot
    weight: float
    agrees: bool


class Counterparts:
    def __init__(self, subject: Subject, figure: Token, value: Quantity) -> None:
        self.subject, self.figure, self.value = subject, figure, value

    @cached_property
    def ranked(self) -> list[Counterpart]:
        """The likeliest first."""
        found = [
            self._weighed(Spot(sentence, token), token.value)
            for sentence in self._sentences()
            for token in sentence.parsed.values
            if token.value and (self.value.follows_from(token.value) or self.value.rivals(token.value))
            if self.subject.knows_change or not self._is_replaced(Spot(sentence, token))
        ]
        return sorted(found, key=lambda each: -each.weight)

    @cached_property
    def likeliest(self) -> list[Counterpart]:
        """The first, and those that are nearly as likely."""
        return [each for each in self.ranked if each.weight >= thresholds.AGREEING_SHARE * self.ranked[0].weight]

    def other_than_given(self, least: float) -> Spot | None:
        """The likeliest, if it is another figure and clearly likelier than any that agrees."""
        is_clear = self.ranked and self.ranked[0].weight >= least and not any(each.agrees for each in self.likeliest)
        return self.ranked[0].spot if is_clear else None

    def is_borne_out_apart_from(self, rival: Sentence) -> bool:
        """Whether one of the likeliest agrees, and is another sentence of the governing text."""
        agreeing = (each.spot.sentence for each in self.likeliest if each.agrees)
        return any(each is not rival and each.source in self.subject.sources for each in agreeing)

    def replacing(self) -> Spot | None:
        """What an amendment has put in the place of the memo's figure, if that is among the likeliest."""
        changes = [each for each in self.subject.governing.changes if self.figure.key in each.old_keys]
        if not changes or not self.other_than_given(thresholds.COUNTERPART_OF_TERM):
            return None
        changed = {sentence for each in changes for sentence in (each.target, *each.sentences)}
        return next((each.spot for each in self.likeliest if each.spot.sentence in changed), None)

    def _is_replaced(self, spot: Spot) -> bool:
        """Such as the 45日 of “45日”修改为“60日”."""
        changes = self.subject.governing.changes
        return any(each.by is spot.sentence and spot.token.key in each.old_keys for each in changes)

    def _sentences(self) -> list[Sentence]:
        """A law has so many sentences that they would crowd a contract's out of one search."""
        subject, governing = self.subject, self.subject.governing
        terms = {term: near for token, near in self._words.items() for term in search_terms(token.text)}
        found = [
            *subject.cited,
            *subject.cited_before,
            *subject.candidates,
            *MemoryCorpus(subject.contracts).search(terms, thresholds.CONTRACT_SENTENCES),
            *governing.search(terms, thresholds.OTHER_SENTENCES),
            *subject.other_contracts.search(terms, thresholds.OTHER_SENTENCES),
        ]
        # What a party only alleged is still a figure that a memo may report.
        usable = (None, "allegation")
        return [each for each in dict.fromkeys(found) if subject.knows_change or governing.flaw(each) in usable]

    @cached_property
    def _words(self) -> dict[Token, float]:
        """How much each word of the statement, or just before it, says about the figure."""
        parsed, figure = self.subject.parsed, self.figure
        with_figures = {token.clause for token in parsed.values}

        # In 超过了第五条约定的70%, it is the clause before that says of what.
        own = (each for each in parsed.clauses[figure.clause] if each.kind == "word" and each.bulk == 1)
        clauses = {figure.clause, figure.clause - all(says("attributes", each.text) for each in own)}
        clauses |= {0} if says("topic", self.subject.clause((0, 1)).rstrip("，,")) else set()

        def nearness(token: Token) -> float:
            is_beside = token.clause in clauses or "|" in parsed.raw
            apart = thresholds.OTHER_FIGURES_CLAUSE if token.clause in with_figures else thresholds.OTHER_CLAUSE
            return (1 if is_beside else apart) / (1 + NEARNESS_DECAY * (abs(token.place - figure.place) - 1))

        earlier = ParsedText(self.subject.statement.before.rpartition("\n")[2][-thresholds.EARLIER_CHARACTERS :])
        words = {each: thresholds.EARLIER_WORD for each in earlier.content if each.kind == "word"}
        words = {each: near for each, near in words.items() if each.key not in parsed.keys}
        words |= {each: nearness(each) for each in parsed.content if each.kind != "party" and each is not figure}
        return {each: near * each.bulk for each, near in words.items()}

    def _weighed(self, spot: Spot, stated: Quantity) -> Counterpart:
        rarity, least = spot.sentence.source.rarity, thresholds.COMMONEST_WORD
        words = {token: near * (least + (1 - least) * rarity(token.text)) for token, near in self._words.items()}
        # Between how much of the wording the spot has and what share of it: long and terse statements then compare.
        weight = affinity(Around(words, {}), spot) / math.sqrt(sum(words.values()) or 1) * self._prior(spot.sentence)
        agrees = self.value.follows_from(stated)
        weight += thresholds.NEAR_DATE * (date_parts_shared(self.value, stated) >= 2)
        # A writer who also gives the source's figure is comparing, and does not misstate it.
        is_compared = not agrees and stated.key in self.subject.sentence_values
        likeness = _likeness(self.value, self.value if agrees else stated)
        return Counterpart(spot, weight * likeness * (thresholds.IF_COMPARED if is_compared else 1), agrees)

    def _prior(self, sentence: Sentence) -> float:
        if sentence in self.subject.cited:
            return thresholds.IF_CITED
        if sentence in self.subject.cited_before:
            return thresholds.IF_CITED_BEFORE
        if self.subject.governing.matter_of(sentence.source).is_general:
            return thresholds.IF_LAW
        return 1 if sentence.source in self.subject.sources else thresholds.IF_OTHER_CONTRACT


def _likeness(value: Quantity, stated: Quantity) -> float:
    """How readily one is miswritten for the other."""
    if value.dimension == "date":
        return thresholds.DATE_LIKENESS[date_parts_shared(value, stated)]
    if not (value.amount and stated.amount) or value.unit != stated.unit:
        return thresholds.OTHER_UNIT_LIKENESS
    ratio = max(value.amount / stated.amount, stated.amount / value.amount)
    if ratio in thresholds.SLIPS_OF_SCALE:
        return 1
    if ratio != 1 and sorted(str(value.amount)) == sorted(str(stated.amount)):
        return thresholds.SWAPPED_DIGITS
    return next(likeness for most, likeness in thresholds.AMOUNT_LIKENESS if ratio <= most)


def date_parts_shared(first: Quantity, second: Quantity) -> int:
    return sum(mine == theirs is not None for mine, theirs in zip(first.date, second.date, strict=True))
