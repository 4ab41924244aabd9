"""Counts automatic lists as Word does. Both Word formats describe them the same way."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from ingestion.reading.numerals import list_number
from ingestion.reading.symbols import bullet

_PLACEHOLDER = re.compile(r"%([1-9])")
LEVELS = 9


@dataclass(frozen=True, slots=True)
class Level:
    template: str = ""  # such as 第%1条 or %1.%2
    format: str = "decimal"
    start: int = 1
    legal: bool = False  # writes every level in digits, as in Section 1.01 under Article I
    restart_after: int | None = None  # restarts only after the first so many levels
    font: str = ""


@dataclass(slots=True)
class WordList:
    """Lists made from one definition share their count, unless one of them restarts it."""

    definition: object
    levels: dict[int, Level]
    restarts: dict[int, int] = field(default_factory=dict)


class Counter:
    def __init__(self) -> None:
        self.counts: dict[object, dict[int, int]] = defaultdict(dict)

    def next_label(self, word_list: WordList | None, depth: int) -> str:
        if word_list is None or depth not in word_list.levels:
            return ""
        levels, counts = word_list.levels, self.counts[word_list.definition]
        level = levels[depth]
        for above in range(depth):
            if above in word_list.restarts and above not in counts:
                counts[above] = word_list.restarts.pop(above)
            counts.setdefault(above, levels.get(above, Level()).start)
        counts[depth] = word_list.restarts.pop(depth, counts.get(depth, level.start - 1) + 1)
        for below in range(depth + 1, LEVELS):
            limit = levels.get(below, Level()).restart_after
            if limit is None or depth < limit:
                counts.pop(below, None)
        if level.format == "bullet":
            return f"{bullet(level.template, level.font)} "

        def written(placeholder: re.Match[str]) -> str:
            shown = levels.get(int(placeholder[1]) - 1, Level())
            format = "decimal" if level.legal and shown.format != "decimalZero" else shown.format
            return list_number(counts.get(int(placeholder[1]) - 1, shown.start), format)

        label = _PLACEHOLDER.sub(written, level.template).strip()
        return label if label.endswith(("、", "）")) or not label else f"{label} "
