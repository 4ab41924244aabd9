"""The stretches of the calendar or the clock that a provision is for, and whether a question's time lies in them."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from core.folding import fold
from grounding.verifier.governing.phrasing import labels, phrasing, phrasings, says
from grounding.verifier.language.parsed_text import ParsedText
from grounding.verifier.language.quantity import Quantity

if TYPE_CHECKING:
    from grounding.verifier.governing.sentences import Sentence
    from grounding.verifier.governing.source import Source

_FIRST_DAY, _LAST_DAY = (0, 1, 1), (0, 12, 31)
_SATURDAY = 5


class Season(NamedTuple):
    """From one day or hour to another. With no years it comes round again, and may run over the turn of the year."""

    first: Quantity
    last: Quantity

    def has(self, time: Quantity) -> bool | None:
        """None where the two cannot be compared."""
        if time.dimension != self.first.dimension:
            return None
        if time.dimension == "clock":
            start, end, at = (each.amount or 0 for each in (self.first, self.last, time))
            return start <= at <= end if start <= end else not end < at < start
        year = self.first.date[0]
        if not time.date[1] or (year and not time.date[0]):
            return None
        first, last = _day(self.first, _FIRST_DAY, year), _day(self.last, _LAST_DAY, year)
        early, late = _day(time, _FIRST_DAY, year), _day(time, _LAST_DAY, year)
        return (first <= late and early <= last) if first <= last else (first <= late or early <= last)


def _day(value: Quantity, missing: tuple[int, int, int], year: int | None) -> tuple[int, int, int]:
    own_year, month, day = value.date
    return (own_year or year) if year else 0, month or missing[1], day or missing[2]


class Stated(NamedTuple):
    start: int  # in the sentence's folded text
    seasons: Sequence[Season]

    def has(self, times: Sequence[Quantity]) -> bool | None:
        fits = [each.has(time) for each in self.seasons for time in times]
        return True if any(fits) else False if False in fits else None


def times_in(question: ParsedText) -> list[Quantity]:
    """Its days and hours, other than the day on which a contract was signed."""
    values = [
        token.value
        for token in question.values
        if token.value and token.value.dimension in ("date", "clock")
        if not phrasing("after_contract_date").match(question.text, token.end)
        if not says("before_contract_date", question.text[: token.start])
    ]
    holidays = (tuple(map(int, name.split("-"))) for name in sorted(labels("holidays", question.text)))
    return [*values, *(Quantity("date", "date", None, date=(None, month, day)) for month, day in holidays)]


def facts_of_time(times: Sequence[Quantity]) -> Iterator[str]:
    """The well-known facts that a day or an hour amounts to."""
    for time in times:
        year, month, day = time.date
        with suppress(ValueError):
            yield from ["weekend"] * (date(year or 0, month or 0, day or 0).weekday() >= _SATURDAY)
        yield from ["holiday"] * (f"{month}-{day}" in phrasings("holidays"))
        yield from (name for name, months in phrasings("months").items() if months.fullmatch(str(month)))


def _written(parsed: ParsedText) -> Iterator[Stated]:
    times = [token for token in parsed.values if token.value and token.value.dimension in ("date", "clock")]
    last = None
    for first, second in pairwise([*times, None]):
        assert first
        assert first.value
        if second and second.value and phrasing("range_joint").fullmatch(parsed.text, first.end, second.start):
            yield Stated(first.start, [Season(first.value, second.value)])
            last = second
        elif first is not last and first.value.date[1] and not (first.value.date[0] or first.value.date[2]):
            yield Stated(first.start, [Season(first.value, first.value)])


def find_seasons(source: "Source") -> dict["Sentence", list[Stated]]:
    """Where each sentence speaks of a season, by its dates or by a name that the document gives them."""
    dated = (each for each in source.sentences if says("has_season", each.written.lower()))
    found = {each: stated for each in dated if (stated := list(_written(each.parsed)))}
    named: dict[str, list[Season]] = {}
    for sentence, stated in found.items():
        for each in stated:
            if names := list(phrasing("season_name").finditer(sentence.parsed.text, 0, each.start)):
                named.setdefault(names[-1]["name"].removeprefix("the "), []).extend(each.seasons)
    for sentence in (each for each in source.sentences if any(name in fold(each.written).text for name in named)):
        text = sentence.parsed.text
        own = [
            Stated(match.start(), named[name])
            for match in phrasing("season_name").finditer(text)
            for name in named
            if match["name"].endswith(name) and not says("before_outside", text[: match.start()])
        ]
        if own:
            found[sentence] = sorted([*found.get(sentence, ()), *own], key=lambda each: each.start)
    return found
