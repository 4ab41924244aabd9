"""Shares with their uncertainty, and the area under the ROC curve."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

_Z_95 = 1.959964


@dataclass(frozen=True, slots=True)
class Share:
    count: int
    total: int

    @classmethod
    def of(cls, flags: Iterable[bool]) -> "Share":
        listed = list(flags)
        return cls(sum(listed), len(listed))

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval, which stays honest for small kinds and for shares of 0 or 1."""
        if not self.total:
            return 0.0, 1.0
        centre = self.count + _Z_95**2 / 2
        margin = _Z_95 * math.sqrt(self.count * (self.total - self.count) / self.total + _Z_95**2 / 4)
        scale = self.total + _Z_95**2
        return max(0.0, (centre - margin) / scale), min(1.0, (centre + margin) / scale)


def auc(scores: Sequence[float], supported: Sequence[bool]) -> float | None:
    """The chance that a right answer outscores a wrong one; a tie counts half. None without both sorts."""
    right = [score for score, label in zip(scores, supported, strict=True) if label]
    wrong = sorted(score for score, label in zip(scores, supported, strict=True) if not label)
    if not right or not wrong:
        return None
    return sum(bisect_left(wrong, score) + bisect_right(wrong, score) for score in right) / (
        2 * len(right) * len(wrong)
    )
