"""The ways of writing a date or a time of day."""

import re
from fractions import Fraction

from grounding.verifier.language.numerals import HAN_DIGIT, number
from grounding.verifier.language.quantity import Form, Quantity
from grounding.verifier.language.wordlists import any_of, load, phrases

MONTHS = {
    spelling: index
    for index, name in enumerate(load("units")["english"]["months"].split(), start=1)
    for spelling in (name, name[:3], *(["sept"] if index == 9 else []))
}
_MONTH = rf"(?<![a-z]){any_of(MONTHS)}\.?"
_SMALL = r"(?:\d{1,2}|[一二三四五六七八九十]{1,3})"
_YEAR = rf"(?:(?:19|20|21)\d\d|[一二]{HAN_DIGIT}{{3}})"
_DAY = r"\d{1,2}(?!\d)(?:st|nd|rd|th)?"
_DAYS = {word: day for day, word in enumerate(phrases(load("units")["english"]["days"]), start=1)}


def _date(match: re.Match[str]) -> Quantity | None:
    parts = [match.groupdict().get(name) for name in ("year", "month", "day")]
    year, month, day = (_date_part(part) if part else None for part in parts)
    if (month or 1) > 12 or (day or 1) > 31:
        return None
    return Quantity("date", "date", None, date=(year, month, day))


def _date_part(text: str) -> int:
    return MONTHS.get(text.rstrip(".")) or _DAYS.get(text) or int(number(text.rstrip("stndrh")) or 0)


def _slashed_date(match: re.Match[str]) -> Quantity:
    first, second, year = map(int, match.groups())
    month, day = (second, first) if first > 12 else (first, second)
    return Quantity("date", "date", None, date=(year, month, day))


def _clock(match: re.Match[str]) -> Quantity:
    hour = int(number(match["hour"]) or 0)
    if hour < 12 and re.search("p|下午|晚", match[0]):
        hour += 12
    return Quantity("clock", "clock", Fraction(hour * 60 + int(match["minute"] or 0)))


DATE_FORMS: list[Form] = [
    (rf"(?P<year>{_YEAR})年度?(?:(?P<month>{_SMALL})月份?(?:(?P<day>{_SMALL})[日号])?)?", _date),
    (rf"(?P<month>{_SMALL})月(?!龄)份?(?:(?P<day>{_SMALL})[日号])?", _date),
    (rf"(?P<year>{_YEAR})([-/.])(?P<month>\d\d?)\2(?P<day>\d\d?)(?!\d)", _date),
    (rf"(\d\d?)/(\d\d?)/({_YEAR})", _slashed_date),
    (rf"(?P<month>{_MONTH}) (?P<day>{_DAY})(?:,? ?(?P<year>{_YEAR}))?", _date),
    (rf"(?P<day>{any_of(_DAYS)})(?: \({_DAY}\))? (?:day )?of (?P<month>{_MONTH})(?:,? (?P<year>{_YEAR}))?", _date),
    (rf"(?P<day>{_DAY}) (?:day )?(?:of )?(?P<month>{_MONTH})(?:,? (?P<year>{_YEAR})|(?<!may))", _date),
    (rf"(?P<month>{_MONTH}),? (?:of )?(?P<year>{_YEAR})", _date),
    (r"(?:[上下]午|晚上?)?(?P<hour>\d\d?):(?P<minute>\d\d)(?!\d)(?: ?[ap]\.?m\b\.?)?", _clock),
    (r"(?P<hour>\d\d?)(?P<minute>) ?[ap]\.?m\b\.?", _clock),
    (rf"(?:[上下]午|晚上?|(?=\d))(?P<hour>{_SMALL})[点时](?:(?P<minute>\d\d?)分)?", _clock),
]
