"""Finds what an amount is counted by, where no word of the lexicon says it: the 月 of 月利率, or "per tonne"."""

import re
from collections.abc import Iterator

from grounding.verifier.language.amounts import UNITS
from grounding.verifier.language.quantities import find_quantities
from grounding.verifier.language.wordlists import any_of, load, pattern

_PERIODS: dict[str, str] = load("units")["rates"]
_BY_PERIOD, _PER_PERIOD = pattern("short_rate"), pattern("per_period")
_MEASURES = any_of(word for word, (kind, unit, _) in UNITS.items() if kind == "measure" or unit == "workday")
_BY_MEASURE = re.compile(rf"(?:每个?|/|per )({_MEASURES})")
_SHORT = {period[1:]: rate for rate, period in _PERIODS.items()} | {"月": "month"}

# The rate that each period can stand for: 一年两次 and 每年两次 say the same.
AS_RATES = {find_quantities(period)[0].quantity.key: rate for rate, period in _PERIODS.items()}


def find_rates(text: str) -> Iterator[tuple[int, int, str]]:
    for match in _BY_PERIOD.finditer(text):
        yield match.start(), match.end(), _SHORT[match[0]]
    for match in _PER_PERIOD.finditer(text):
        yield match.start(), match.end(), match[0].split()[1]
    for match in _BY_MEASURE.finditer(text):
        _, unit, factor = UNITS[match[1]]
        yield match.start(), match.end(), f"{unit} {factor}"
