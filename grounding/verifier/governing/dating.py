"""When a document was signed and takes effect, and what time a question is about. Dates are ISO strings."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import pairwise
from typing import NamedTuple

from grounding.verifier.governing.phrasing import phrasing, says
from grounding.verifier.language.quantities import find_quantities


class Dated(NamedTuple):
    day: str  # the last that it may mean: 2025年 is 2025-12-31
    before: str
    after: str


def dates_in(folded: str) -> Iterator[Dated]:
    for found in find_quantities(folded, 0, len(folded)) if says("year", folded) else ():
        year, month, day = found.quantity.date
        if year:
            yield Dated(f"{year}-{month or 12:02}-{day or 31:02}", folded[: found.start], folded[found.end :])


def signing_date(head: Sequence[str], tail: Sequence[str], *, is_amendment: bool) -> str:
    """An amendment's opening also gives the date of what it amends, which is the earlier one."""
    signed = [
        dated.day
        for line in (*tail[-4:], *head)
        for dated in dates_in(line)
        if says("signing", dated.before[-24:] + dated.after[:8]) or len(dated.before + dated.after) < 3
        if not phrasing("taking_effect").match(dated.after)
    ]
    return max(signed, default="") if is_amendment else next(iter(signed), "")


def effective_date(lines: Sequence[str]) -> str:
    dated = (each for line in lines for each in dates_in(line))
    return next(
        (
            each.day
            for each in dated
            if phrasing("taking_effect").match(each.after) or says("before_effect", each.before)
        ),
        "",
    )


def adoption_date(preamble: Sequence[str]) -> str:
    """The latest day on which a law's preamble says that it was passed or amended."""
    dated = (each for line in preamble if says("adopted", line) for each in dates_in(line))
    return max((each.day for each in dated if not phrasing("taking_effect").match(each.after)), default="")


def starts_on(folded: str) -> str:
    """The date in 自2026年1月1日起，租金调整为…"""
    return next((each.day for each in dates_in(folded) if is_start(each.before, each.after)), "")


def lasts(folded: str) -> tuple[str, str]:
    """The first and the last day of a change after which the old term returns."""
    days = list(dates_in(folded)) if says("temporary", folded) else []
    spans = ((first.day, last.day) for first, last in pairwise(days) if phrasing("until").match(first.after))
    return next(spans, ("", ""))


def is_start(before: str, after: str) -> bool:
    is_changed_to = says("before_new_value", before)
    is_span = bool(phrasing("until").match(after))
    return not (is_changed_to or is_span) and (says("since", before) or bool(phrasing("onwards").match(after)))


def today() -> str:
    return datetime.now().astimezone().date().isoformat()


def asked_date(folded: str) -> str:
    """The latest time that a question speaks of. Empty where it names none, or asks for the latest terms."""
    if says("today", folded):
        return today()
    days = [
        each.day
        for each in dates_in(folded)
        if not (phrasing("after_contract_date").match(each.after) or says("before_contract_date", each.before))
        and not is_start(each.before, each.after)
    ]
    return "" if says("present", folded) else max(days, default="")
