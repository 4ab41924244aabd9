"""What an amendment does to one passage."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from grounding.verifier.governing.sentences import Sentence, Span
from grounding.verifier.language.tokens import Token

ChangeKind = Literal["replaced", "deleted", "added", "unclear"]


@dataclass(frozen=True, eq=False)
class Change:
    kind: ChangeKind
    by: Sentence  # the amending sentence
    new: Span | None = None  # its new wording
    target: Sentence | None = None  # in the contract, or in an earlier amendment
    old: Span | None = None  # the target's words that are no longer in force
    old_value: Token | None = None  # set where a value alone changes
    new_value: Token | None = None
    effective: str = ""

    @property
    def wording(self) -> str:
        return self.by.source.reading.text[slice(*self.new)] if self.new else ""

    @property
    def is_whole(self) -> bool:
        return self.target is not None and self.old == self.target.span

    @cached_property
    def old_keys(self) -> set[str]:
        """Of the values that it takes away."""
        return _value_keys([self.target] if self.target else [], self.old) - _value_keys(self.sentences, self.new)

    @cached_property
    def new_keys(self) -> set[str]:
        return _value_keys(self.sentences, self.new) - _value_keys([self.target] if self.target else [], self.old)

    @property
    def sentences(self) -> list[Sentence]:
        """The amending sentence, and those of its new wording."""
        return list(dict.fromkeys([self.by, *(self.by.source.overlapping(*self.new) if self.new else ())]))


def _value_keys(sentences: list[Sentence], span: Span | None) -> set[str]:
    return {token.key for each in sentences for token in each.sealed.values if overlap(each.sealed.span(token), span)}


def overlap(first: Span | None, second: Span | None) -> bool:
    return bool(first and second and first[0] < second[1] and second[0] < first[1])
