"""Proves "the contract has no such term" by reading all of it, or finds the passage that has one."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from core.bilingual import Bilingual
from grounding.verifier.checks.comparison import Comparison
from grounding.verifier.checks.word_presence import presence, share_present
from grounding.verifier.governing.sentences import Sentence
from grounding.verifier.language.parsed_text import ParsedText
from grounding.verifier.language.qualifiers import is_case
from grounding.verifier.language.tokens import Token
from grounding.verifier.language.wordlists import load, pattern
from grounding.verifier.thresholds import (
    MOST_READ_FOR_ABSENCE,
    PRESENCE_OF_FRAGMENT,
    SUBJECT_IS_THERE,
)
from grounding.verifier.verdict import Finding

_THERE = Bilingual(
    "回答称“{words}”，但原文有：“{passage}”", 'The answer says "{words}", but the source has: "{passage}"'
)
_MAY_BE = Bilingual(
    "不能确认“{words}”。最接近的原文是：“{passage}”",
    '"{words}" could not be confirmed. The nearest passage is: "{passage}"',
)
_UNREAD = Bilingual(
    "不能确认“{words}”：无法确定应当通读哪份文件。",
    '"{words}" could not be confirmed, since no one document is in question.',
)
_ABSENCE, _ABOUT_TERMS = pattern("absence", "proving"), pattern("about_terms", "proving")
_A_FIGURE = pattern("a_figure", "proving")
_TERMS = [re.compile(term, re.VERBOSE) for term in load("proving")["terms"].values()]


@dataclass(frozen=True)
class Absence:
    c: Comparison
    match: re.Match[str]

    @classmethod
    def claimed_by(cls, c: Comparison) -> "Absence | None":
        """没有约定的，… is a case that a law provides for, and says nothing of what a document has."""
        match = _ABSENCE.search(c.claim.text)
        tokens = [token for token in c.claim.tokens if match and match.start() <= token.start < match.end()]
        if not (match and tokens) or _is_supposed(c.claim, tokens[-1]):
            return None
        # Under general law alone, what the asker says their own contract lacks is one of their facts.
        if not c.corpus.matter_sources and _ABSENCE.search(c.question.text.replace("有没有", "")):
            return None
        absence = cls(c, match)
        return None if absence._is_stated else absence

    @property
    def _is_stated(self) -> bool:
        """Whether the evidence itself says that the same thing is not provided for."""
        words = self._subject()[0]
        stated = (_ABSENCE.search(each.parsed.text) for each in self.c.evidence.core)
        return any(match and share_present(words, [ParsedText(match[0])]) >= SUBJECT_IS_THERE for match in stated)

    @property
    def is_all(self) -> bool:
        """Whether the claim says nothing else."""
        return not self._telling([token for token in self.c.claim.content if not self._covers(token)])

    def check(self) -> Iterator[Finding]:
        c, span = self.c, self.c.claim.locate(*self.match.span())
        sentences = [sentence for source in c.corpus.matter_sources for sentence in source.sentences]
        words, parsed = self._subject()
        if self._lacks_only_a_figure(sentences):
            return
        # That the law has such a term says nothing of the contract.
        is_own = c.evidence.core and (not sentences or c.main.source in c.corpus.matter_sources)
        if words and is_own and share_present(words, [c.main.parsed]) >= SUBJECT_IS_THERE:
            yield c.finding("absence", span, _THERE, c.main)
            return
        if not words or not 0 < len(sentences) <= MOST_READ_FOR_ABSENCE or c.claim.values:
            yield c.finding("absence", span, _UNREAD, risk="medium")
            return
        fullest = max(sentences, key=lambda each: share_present(words, [each.parsed]))
        if share_present(words, [fullest.parsed]) >= SUBJECT_IS_THERE:
            yield c.finding("absence", span, _THERE, fullest)
        elif near := _provides_for(parsed.text[words[0].start : words[-1].end], words, sentences):
            yield c.finding("absence", span, _MAY_BE, near, risk="medium")

    def _lacks_only_a_figure(self, sentences: list[Sentence]) -> bool:
        """没有写具体金额: the matter has one provision on the subject, and no amount or share stands in it."""
        said = self.match[self.match.lastgroup or 0]
        if not _A_FIGURE.search(said) or self.c.claim.values or len(sentences) > MOST_READ_FOR_ABSENCE:
            return False
        words = [*self._telling(ParsedText(_A_FIGURE.sub("", said)).content), *self._telling(self.c.question.content)]
        holders = ([each for each in sentences if word.key in each.parsed.keys] for word in words)
        subject = min(filter(None, holders), key=len, default=[])
        around = (each for each in sentences if any(map(each.shares_provision, subject)))
        figures = (token.value for each in around for token in each.parsed.values if token.value)
        is_one = bool(subject) and all(map(subject[0].shares_provision, subject))
        return is_one and all(value.dimension in ("date", "ordinal") for value in figures)

    def _covers(self, token: Token) -> bool:
        return self.match.start() <= token.start < self.match.end()

    def _subject(self) -> tuple[list[Token], ParsedText]:
        """The words for what is said to be lacking: the claim's or, where it has none, the question's."""
        start, end = self.match.span(self.match.lastgroup or 0)
        own = self._telling([token for token in self.c.claim.content if start <= token.start < end])
        return (own, self.c.claim) if own else (self._telling(self.c.question.content), self.c.question)

    @staticmethod
    def _telling(tokens: list[Token]) -> list[Token]:
        return [
            each for each in tokens if each.kind == "word" and each.bulk == 1 and not _ABOUT_TERMS.fullmatch(each.text)
        ]


def _provides_for(text: str, words: list[Token], sentences: list[Sentence]) -> Sentence | None:
    """A sentence that may have the term in other words. For a term that no list knows, that is any sentence."""
    terms = [term for term in _TERMS if term.search(text)]
    for sentence in sentences:
        has_word = any(presence(word, sentence.parsed) >= PRESENCE_OF_FRAGMENT for word in words)
        if has_word or any(term.search(sentence.parsed.text) for term in terms):
            return sentence
    return None if terms else max(sentences, key=lambda each: share_present(words, [each.parsed]))


def _is_supposed(claim: ParsedText, token: Token) -> bool:
    clause = claim.clauses[token.clause]
    return is_case(claim, clause) or any(each.key == "if" or each.text in ("只要", "的话") for each in clause)
