"""The sentences that a claim rests on."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from grounding.verifier.checks.word_presence import best_presence
from grounding.verifier.governing.sentences import Sentence
from grounding.verifier.language.parsed_text import ParsedText
from grounding.verifier.thresholds import PRESENCE_POWER


@dataclass
class Evidence:
    core: list[Sentence] = field(default_factory=list)  # what the claim rests on, best first
    aids: list[Sentence] = field(default_factory=list)  # further sentences that the core is read with
    candidates: list[Sentence] = field(default_factory=list)  # everything considered, best first
    weights: dict[str, float] = field(default_factory=dict)  # by key; higher where fewer candidates have it
    is_copy: bool = False  # the claim repeats the core

    @cached_property
    def provisos(self) -> list[Sentence]:
        following = (sentence.next for sentence in self.core)
        return [sentence for sentence in following if sentence and sentence.is_proviso]

    @cached_property
    def whole(self) -> list[Sentence]:
        """The core with its lead-ins, headings and provisos, in the source's order."""
        sentences = {*self.provisos, *in_context([*self.core, *self.aids])}
        return sorted(sentences, key=lambda each: (each.source.reading_order, each.index, not each.is_former))

    @cached_property
    def parsed_texts(self) -> list[ParsedText]:
        return [sentence.parsed for sentence in self.whole]

    @cached_property
    def keys(self) -> set[str]:
        return {key for parsed in self.parsed_texts for key in parsed.keys}

    @property
    def distance(self) -> int:
        """How many paragraphs lie between the first and the last that the claim rests on."""
        if self.is_copy:
            return 0
        lead_ins = {other for sentence in self.core for other in sentence.context}
        numbers = [
            sentence.paragraph
            for sentence in self.core
            if sentence.source is self.core[0].source and sentence not in lead_ins and not sentence.only_names
        ]
        return max(numbers, default=0) - min(numbers, default=0)


def in_context(sentences: Iterable[Sentence]) -> list[Sentence]:
    """The sentences with their headings and lead-ins."""
    return [other for sentence in sentences for other in (sentence, *sentence.context)]


def parsed_texts_of(sentences: Iterable[Sentence]) -> list[ParsedText]:
    return [sentence.parsed for sentence in in_context(sentences)]


def support(claim: ParsedText, sentences: Sequence[Sentence]) -> float:
    """How many of the claim's words the sentences hold, read with their lead-ins."""
    parsed_texts = parsed_texts_of(sentences)
    return sum(token.bulk * best_presence(token, parsed_texts) ** PRESENCE_POWER for token in claim.content)
