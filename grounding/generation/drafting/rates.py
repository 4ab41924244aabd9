"""What an amount or a percentage is counted by: the "per month" of "1% per month", or the 年 of 年利率."""

from typing import NamedTuple

from grounding.generation.drafting.words import CLAUSE_BREAK, EACH, SCHEDULE
from grounding.verifier.language.quantities import Found, find_quantities
from grounding.verifier.language.tokens import tokenize

_CLOSE = 2  # characters, such as a bracket and a space


class Rate(NamedTuple):
    start: int
    end: int
    per: str


def rates_of(folded: str, value: Found) -> list[Rate]:
    """Those that belong to one value of a sentence, in order."""
    kind = value.quantity.dimension
    if kind not in ("money", "ratio"):
        return []
    breaks = [match.end() for match in CLAUSE_BREAK.finditer(folded)]
    starts = [0, 0, *(at for at in breaks if at <= value.start)]
    first, last = starts[-1], min((at for at in breaks if at > value.end), default=len(folded))
    others = [each for each in find_quantities(folded, first, last) if each.quantity.key != value.quantity.key]
    if kind == "money" and any(each.quantity.dimension == "ratio" and each.start > value.start for each in others):
        return []  # a sum that a percentage is taken of
    rivals = [each for each in others if each.quantity.dimension == kind]
    first = max((each.end for each in rivals if each.end <= value.start), default=first)
    last = min((each.start for each in rivals if each.start >= value.end), default=last)
    rates = _rates_in(folded)
    if kind == "money":
        rates = [each for each in rates if not SCHEDULE.match(folded, each.start)]
    before = [each for each in rates if first <= each.start and each.end <= value.start]
    after = [each for each in rates if value.end <= each.start and each.end <= last]
    if close := _run(after, value.end):
        return close
    # 每逾期一日，按万分之五: the rate may be a clause of its own.
    opening = [each for each in rates if each.start == starts[-2] and each.end + 1 == first]
    nearest = [each for each in before if _run(before[before.index(each) :], each.start)[-1] == before[-1]]
    return nearest or opening or after[: kind == "ratio"]


def _rates_in(folded: str) -> list[Rate]:
    known = [Rate(each.start, each.end, each.key.split()[0]) for each in tokenize(folded, None) if each.kind == "rate"]
    for per, words in EACH.items():
        found = [Rate(*match.span(), per) for match in words.finditer(folded)]
        known += [new for new in found if not any(new.start < old.end and old.start < new.end for old in known)]
    return sorted(known)


def _run(rates: list[Rate], position: int) -> list[Rate]:
    """Those that follow one another from `position`, as in 每月每平方米."""
    found: list[Rate] = []
    for rate in rates:
        if rate.start - (found[-1].end if found else position) > _CLOSE:
            break
        found.append(rate)
    return found
