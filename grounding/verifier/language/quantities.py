"""Finds money, ratios, dates, periods, measures and counts in folded text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from grounding.verifier.language.amounts import AMOUNT_FORMS, AMOUNT_OPENING
from grounding.verifier.language.dates import DATE_FORMS, MONTHS
from grounding.verifier.language.notations import NOTATION_FORMS, VULGAR_FRACTION
from grounding.verifier.language.numerals import number
from grounding.verifier.language.quantity import Quantity
from grounding.verifier.language.wordlists import any_of, pattern

__all__ = ["Found", "Quantity", "find_quantities"]

_FORMS = [(re.compile(form), read) for form, read in (*DATE_FORMS, *NOTATION_FORMS, *AMOUNT_FORMS)]
_OPENING = re.compile(rf"{AMOUNT_OPENING}|{VULGAR_FRACTION}|[上下]午|晚|(?<![a-z])(?=[a-z]){any_of(MONTHS)}")
_NOT_A_NUMBER = pattern("not_a_number")
_RANGE = re.compile(r" ?(?:至|到|-|~|、|或者?|to|or|and) ?")
_BARE_WORD = "word"


@dataclass(frozen=True, slots=True)
class Found:
    start: int
    end: int
    quantity: Quantity


def find_quantities(text: str, start: int = 0, end: int | None = None) -> list[Found]:
    found = list(_scan(text, start, len(text) if end is None else end))
    for index in reversed(range(len(found) - 1)):
        found[index] = _completed(text, found[index], found[index + 1])
    dates = [index for index, each in enumerate(found) if each.quantity.dimension == "date"]
    for before, index in pairwise(dates):
        found[index] = _dated(found[before], found[index])
    return [each for each in found if each.quantity.unit != _BARE_WORD]


def _scan(text: str, position: int, end: int) -> Iterator[Found]:
    while opening := _OPENING.search(text, position, end):
        at = opening.start()
        position = at + 1
        if _NOT_A_NUMBER.match(text, at, end):
            continue
        for form, read in _FORMS:
            match = form.match(text, at, end)
            if match and (quantity := read(match) or _range_opening(text, match)):
                yield Found(at, match.end(), quantity)
                position = match.end()
                break


def _range_opening(text: str, match: re.Match[str]) -> Quantity | None:
    """The 三 of 三至五年, which is a value only if one follows it."""
    if "vague" not in match.groupdict() or not _RANGE.match(text, match.end()):
        return None
    written = number(match["number"])
    return Quantity("number", _BARE_WORD, written, written)


def _completed(text: str, first: Found, second: Found) -> Found:
    """Gives the first end of a range the unit, and the 万, that only the second end spells out."""
    low, high = first.quantity, second.quantity
    if low.dimension != "number" or not (low.written and high.written and high.amount):
        return first
    if high.dimension == "ordinal" or not _RANGE.fullmatch(text, first.end, second.start):
        return first
    written = low.written
    if not high.unit and first.quantity.unit == _BARE_WORD:
        return first
    if written < 10**4 and high.written / written >= 10**4 and "万" in text[second.start : second.end]:
        written *= 10**4
    return replace(first, quantity=replace(high, amount=written * high.amount / high.written, written=written))


def _dated(first: Found, second: Found) -> Found:
    """Gives the second date of 2024年3月1日至6月30日 its year."""
    (year, *opening), (own_year, *closing) = first.quantity.date, second.quantity.date
    if year and closing[0] and not own_year and closing[0] >= (opening[0] or 0):
        return replace(second, quantity=replace(second.quantity, date=(year, closing[0], closing[1])))
    return second
