"""A value with its unit, and when one value bears out another."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction


@dataclass(frozen=True, slots=True)
class Quantity:
    dimension: str  # money, ratio, date, clock, period, measure, count, ordinal or number
    unit: str
    amount: Fraction | None  # None for a date, and for a vague number such as 两三
    written: Fraction | None = None  # the number as written, before its unit is converted
    date: tuple[int | None, int | None, int | None] = (None, None, None)
    vague: str = ""
    spelling: str = ""  # of the unit
    disputed: bool = False  # its words and figures disagree, as in "thirty (60) days"

    @property
    def key(self) -> str:
        return f"#{self.date}" if self.dimension == "date" else f"#{self.amount}{self.vague}{self.unit}"

    def follows_from(self, stated: "Quantity") -> bool:
        """Whether a source that states `stated` has this value. An answer may say less, never more."""
        if self.dimension == "date" == stated.dimension:
            return all(mine in (None, theirs) for mine, theirs in zip(self.date, stated.date, strict=True))
        if self.key == stated.key:
            return True
        if self.amount is None or stated.amount is None or self.vague != stated.vague:
            return self._rounds(stated) or (self.dimension == "number" and self.amount == stated.date[0] is not None)
        if self.dimension == "number":
            return self.amount in (stated.written, stated.amount)
        if self.dimension == "ordinal" == stated.dimension:
            return self.amount == stated.amount and "th" in (self.unit, stated.unit)
        if {self.unit, stated.unit} == {"ratio", "time"}:
            return self.amount == stated.amount and "times" in (self.spelling, stated.spelling)
        loose = {self.dimension, stated.dimension}
        is_counted = loose == {"count", "number"} or (loose == {"count"} and "piece" in (self.unit, stated.unit))
        return self.amount == stated.amount and (is_counted or (self.spelling, stated.unit) == ("元", "TWD"))

    def rivals(self, other: "Quantity | None") -> bool:
        """Whether `other` is a different value that could stand in the same place."""
        if other is None or self.dimension != other.dimension or self.follows_from(other):
            return False
        if self.dimension == "date":
            return any(None not in pair and pair[0] != pair[1] for pair in zip(self.date, other.date, strict=True))
        return self.dimension not in ("count", "measure", "ordinal") or self.unit == other.unit

    def _rounds(self, stated: "Quantity") -> bool:
        """六千多 is true of 6,120."""
        if self.vague != "+" or stated.vague or self.unit != stated.unit or not (self.amount and stated.amount):
            return self.date[0] is not None and self.date == (stated.written, None, None)
        figures = str(int(self.amount))
        return self.amount < stated.amount < self.amount + 10 ** (len(figures) - len(figures.rstrip("0")))


# A way of writing a value: its pattern, and what reads a match.
Form = tuple[str, Callable[[re.Match[str]], Quantity | None]]
