"""What an amendment does to one passage."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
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
    expires: str = ""  # the last day of a change that is only for a time
    is_guess: bool = False  # only the sort of term suggests it, so a reader may rule it out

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


def following_from(history: Sequence[Change], found: Sequence[Change], effective: str) -> list[Change]:
    """New changes with their day, each also for the other wordings that its term has had."""
    # Where one sentence both ends an earlier change and gives a new value, the value stands.
    chained = sorted((e for each in found for e in _chained(history, each)), key=lambda each: each.kind != "unclear")
    known = {(each.target, each.old or each.new): each for each in (*found, *chained)}
    return [replace(each, effective=effective) for each in known.values()]


def _chained(history: Sequence[Change], change: Change) -> Iterator[Change]:
    """The same change for the wordings that its text replaced, and for those that replaced it."""
    # Two new tiers that may each replace one old figure do not replace each other.
    doubts = [each for each in history if each.kind == "unclear" and each.by.source is change.by.source]
    for earlier in (each for each in history if change.target and not (each.is_guess or each in doubts)):
        if earlier.target is change.target and overlap(earlier.old, change.old):
            yield from _on_new_wording(earlier, change)
        elif earlier.old_value and earlier.by is change.target and overlap(earlier.new, change.old):
            kind = "unclear" if change.kind == "deleted" else change.kind
            yield replace(change, kind=kind, target=earlier.target, old=earlier.old, old_value=earlier.old_value)


def _on_new_wording(earlier: Change, change: Change) -> Iterator[Change]:
    if earlier.new_value and earlier.new:
        yield replace(change, target=earlier.by, old=earlier.new, old_value=earlier.new_value)
    elif not change.new_value:
        yield from (replace(change, target=each, old=each.span) for each in earlier.sentences if earlier.new)
    else:
        for sentence in earlier.sentences:
            values = [each for each in sentence.parsed.values if overlap(sentence.parsed.span(each), earlier.new)]
            rivals = [each for each in values if each.value and each.value.rivals(change.new_value.value)]
            for token in rivals if len({each.key for each in rivals}) == 1 else ():
                yield replace(change, target=sentence, old=sentence.parsed.span(token), old_value=token)
