"""Where a table's bars go. Lengths are percentages, so that a chart fits any width and its text keeps its size."""

import math
from dataclasses import dataclass

from review.reports.tables import Cell, Table

MOST_LABELS = 5
MOST_ROWS = 12
ROUND_STEPS = (1, 2, 4, 6, 8, 10)


@dataclass(frozen=True)
class Bar:
    label: str
    tick: str
    cell: Cell
    start: float
    width: float
    size: float
    low: float | None
    high: float | None

    @property
    def middle(self) -> float:
        return self.start + self.width / 2


@dataclass(frozen=True)
class Chart:
    measure: str
    bars: list[Bar]
    top: str
    half: str


def chart_of(table: Table) -> Chart | None:
    if table.charted is None:
        return None
    rows = table.rows if table.is_over_time else table.rows[:MOST_ROWS]
    columns = (table.charted, *(table.interval or ()))
    values = [value for row in rows for column in columns if (value := row[column].value) is not None]
    if not any(values):
        return None
    top = min(round_up(max(values)), 1) if table.is_share else round_up(max(values))
    slot, every = 100 / len(rows), math.ceil(len(rows) / MOST_LABELS)
    bars = []
    for position, row in enumerate(rows):
        size, low, high = (*(_scaled(row[column], top) for column in columns), None, None)[:3]
        label = row[0].text
        tick = _tick(label, table) if position % every == every // 2 else ""
        bars.append(Bar(label, tick, row[table.charted], slot * (position + 0.15), slot * 0.7, size or 0, low, high))
    form = "{:.3g}%" if table.is_share else "{:,.10g}"
    unit = 100 if table.is_share else 1
    return Chart(table.header[table.charted], bars, form.format(top * unit), form.format(top * unit / 2))


def round_up(value: float) -> float:
    magnitude = 10.0 ** math.floor(math.log10(value))
    return next(step * magnitude for step in ROUND_STEPS if step * magnitude >= value)


def _scaled(cell: Cell, top: float) -> float | None:
    return None if cell.value is None else 100 * cell.value / top


def _tick(label: str, table: Table) -> str:
    """Month and day, or year and month where the bars run over more than one year's worth."""
    first, last = table.rows[0][0].text, table.rows[-1][0].text
    return label[:7] if last[:4] != first[:4] and last[5:7] >= first[5:7] else label[5:10]
