"""What an amendment does to one passage."""

from dataclasses import dataclass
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

    @property
    def sentences(self) -> list[Sentence]:
        """The amending sentence, and those of its new wording."""
        return list(dict.fromkeys([self.by, *(self.by.source.overlapping(*self.new) if self.new else ())]))


def overlap(first: Span | None, second: Span | None) -> bool:
    return bool(first and second and first[0] < second[1] and second[0] < first[1])
