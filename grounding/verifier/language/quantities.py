"""Finds money, ratios, dates, periods, measures and counts in folded text."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise

from grounding.verifier.language.numerals import CHINESE, HAN_DIGIT, NUMBER, number
from grounding.verifier.language.wordlists import any_of, groups, load, pattern, phrases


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


@dataclass(frozen=True, slots=True)
class Found:
    start: int
    end: int
    quantity: Quantity


_LISTS = load("units")
UNITS = {
    spelling: (dimension, unit, Fraction(factor))
    for dimension, lines in _LISTS["units"].items()
    for unit, factor, *spellings in groups(lines)
    for spelling in spellings
}
_IDIOMS = {
    word: Quantity(dimension, unit, Fraction(amount), Fraction(amount))
    for meaning, words in _LISTS["idioms"].items()
    for amount, dimension, unit in [meaning.split()]
    for word in phrases(words)
}
_MONTHS = {
    spelling: index
    for index, name in enumerate(_LISTS["english"]["months"].split(), start=1)
    for spelling in (name, name[:3], *(["sept"] if index == 9 else []))
}
_ORDINALS = {word: index for index, word in enumerate(_LISTS["english"]["ordinals"].split(), start=1)}
_PARTS = {word + ending: part for word, part in _LISTS["english"]["parts"].items() for ending in ("", "s")}

_UNIT = any_of(UNITS)
_CURRENCY = any_of(word for word, (kind, *_) in UNITS.items() if kind == "money" and word not in "元圆块钱角")
_MONTH = rf"(?<![a-z]){any_of(_MONTHS)}\.?"
_SMALL = r"(?:\d{1,2}|[一二三四五六七八九十]{1,3})"
_YEAR = rf"(?:(?:19|20|21)\d\d|[一二]{HAN_DIGIT}{{3}})"
_DAY = r"\d{1,2}(?!\d)(?:st|nd|rd|th)?"
_ANNIVERSARY = r"(?: \(\w+\))?(?P<anniversary> anniversary)?"
_ORDINAL_UNITS = {word: f"th {unit}" for unit, words in _LISTS["ordinals"].items() for word in words.split()}
_NOT_A_NUMBER = pattern("not_a_number")
_MINUS = r"零下|minus[ ]|(?<![\da-z%℃)年月日元])-(?=[\d.]+[ ]?(?:℃|°|degrees))|(?<![^ (:为])-(?=\d)(?<!\d[ ]-)"
_RANGE = re.compile(r" ?(?:至|到|-|~|、|或者?|to|or|and) ?")


def _date(match: re.Match[str]) -> Quantity | None:
    parts = [match.groupdict().get(name) for name in ("year", "month", "day")]
    year, month, day = (_date_part(part) if part else None for part in parts)
    if (month or 1) > 12 or (day or 1) > 31:
        return None
    return Quantity("date", "date", None, date=(year, month, day))


def _date_part(text: str) -> int:
    return _MONTHS.get(text.rstrip(".")) or int(number(text.rstrip("stndrh")) or 0)


def _slashed_date(match: re.Match[str]) -> Quantity:
    first, second, year = map(int, match.groups())
    month, day = (second, first) if first > 12 else (first, second)
    return Quantity("date", "date", None, date=(year, month, day))


def _clock(match: re.Match[str]) -> Quantity:
    hour = int(number(match["hour"]) or 0)
    if hour < 12 and re.search("p|下午|晚", match[0]):
        hour += 12
    return Quantity("clock", "clock", Fraction(hour * 60 + int(match["minute"] or 0)))


def _fraction(match: re.Match[str]) -> Quantity | None:
    parts = match.groupdict()
    below = parts["below"]
    top = number(parts["top"])
    divisor = _PARTS.get(below) or number(below if below[0] not in "百千万" else f"一{below}")
    if top is None or not divisor:
        return None
    amount = top / divisor + (number(parts["whole"]) or 0 if parts.get("whole") else 0)
    return Quantity("ratio", "ratio", amount / 100 if parts.get("percent") else amount, top)


def _ordinal(match: re.Match[str]) -> Quantity:
    word = match["number"]
    amount = Fraction(_ORDINALS[word]) if word in _ORDINALS else Fraction(1) if word == "首" else number(word)
    unit = _ORDINAL_UNITS.get(match.groupdict().get("unit") or "", "th")
    if match.groupdict().get("anniversary") and amount:
        return Quantity("period", "month", amount * 12, amount)
    return Quantity("ordinal", unit, amount, amount)


def _amount(match: re.Match[str]) -> Quantity | None:
    written = number(match["number"])
    spelling = match["unit"] or (match["inner"] and "%") or match["currency"]
    if spelling == "折":
        written = number(match["number"].replace("", "点", 2).lstrip("点").rstrip("点")) if written is None else written
    if spelling in ("元", "圆", "dollars"):
        spelling = match["currency"] or match["currency_after"] or spelling
    vague = "+" if match["vague"] else "" if written is not None else match["number"]
    if written is not None:
        written *= {"万": 10**4, "亿": 10**8}.get((match["vague"] or " ")[-1], 1) * (-1 if match["minus"] else 1)
    disputed = bool(match["figures"]) and number(match["figures"]) != written
    if not spelling:
        is_word = not re.match(r"\d|[a-z]|..+[万亿]|.[十百千]", match["number"]) or match["number"] == "one"
        return None if is_word else Quantity("number", "", written, written, vague=vague, disputed=disputed)
    dimension, unit, factor = UNITS[spelling]
    if written is None:
        return Quantity(dimension, unit, None, vague=vague)
    extra = Fraction(1, 2) if match["half"] or match["half_after"] else Fraction(0)
    for name, share in (("tenths", 10), ("hundredths", 100), ("tenths_of_ratio", 10)):
        extra += (number(match[name]) or Fraction(0)) / share if match[name] else 0
    extra += Fraction(int(match["cents"]), 100) if (match["cents"] or "").isdigit() else 0
    if spelling == "角":
        extra *= 10
    if spelling == "折" and written > 10:
        factor /= 10
    return Quantity(
        dimension, unit, (written + extra) * factor, written, vague=vague, spelling=spelling, disputed=disputed
    )


_FORMS: list[tuple[re.Pattern[str], Callable[[re.Match[str]], Quantity | None]]] = [
    (re.compile(form, re.VERBOSE if "\n" in form else 0), read)
    for form, read in (
        (rf"(?P<year>{_YEAR})年度?(?:(?P<month>{_SMALL})月份?(?:(?P<day>{_SMALL})[日号])?)?", _date),
        (rf"(?P<month>{_SMALL})月(?!龄)份?(?:(?P<day>{_SMALL})[日号])?", _date),
        (rf"(?P<year>{_YEAR})([-/.])(?P<month>\d\d?)\2(?P<day>\d\d?)(?!\d)", _date),
        (rf"(\d\d?)/(\d\d?)/({_YEAR})", _slashed_date),
        (rf"(?P<month>{_MONTH}) (?P<day>{_DAY})(?:,? ?(?P<year>{_YEAR}))?", _date),
        (rf"(?P<day>{_DAY}) (?:day )?(?:of )?(?P<month>{_MONTH})(?:,? (?P<year>{_YEAR})|(?<!may))", _date),
        (rf"(?P<month>{_MONTH}),? (?:of )?(?P<year>{_YEAR})", _date),
        (r"(?:[上下]午|晚上?)?(?P<hour>\d\d?):(?P<minute>\d\d)(?!\d)(?: ?[ap]\.?m\b\.?)?", _clock),
        (r"(?P<hour>\d\d?)(?P<minute>) ?[ap]\.?m\b\.?", _clock),
        (rf"(?:[上下]午|晚上?|(?=\d))(?P<hour>{_SMALL})[点时](?:(?P<minute>\d\d?)分)?", _clock),
        (rf"(?P<below>[百千万]|{CHINESE})分之(?P<top>{CHINESE})", _fraction),
        (r"(?P<top>\d{1,2})/(?P<below>\d{1,3})(?![\d/])", _fraction),
        (rf"(?P<top>{any_of(['one', 'two', 'three', 'four'])})[ -](?P<below>{any_of(_PARTS)})(?![ -]part)", _fraction),
        (
            rf"第?(?P<number>(?<=第){CHINESE}|首(?=[笔期批年]))(?![人方者])(?<!第二(?=[天日]))个?(?P<unit>{any_of(_ORDINAL_UNITS)})?",
            _ordinal,
        ),
        (rf"(?P<number>\d{{1,3}})(?:st|nd|rd|th)\b{_ANNIVERSARY}", _ordinal),
        (rf"(?P<number>{any_of(_ORDINALS)})(?![ -]part|,){_ANNIVERSARY}", _ordinal),
        (
            r"once(?= (?:per|an?|each|every|in any|only)\b)|(?<=only )once",
            lambda _: Quantity("count", "time", Fraction(1), Fraction(1)),
        ),
        (any_of(_IDIOMS), lambda match: _IDIOMS[match[0]]),
        (
            rf"""(?P<minus>{_MINUS})?(?:(?P<currency>{_CURRENCY})[ :]?[¥$]?)?(?P<number>{NUMBER})(?P<vague>[余多几][万亿]?)?
            (?:\ (?:&|and)\ (?P<cents>\d\d|no)/100)?(?:\ ?\((?P<figures>{NUMBER})(?P<inner>%|\ percent|\ per\ cent)?\))?
            (?:(?P<half>个半(?=月|小时)|\ and\ (?:a|one)[ -]half\ )|[ -]|个?(?:连续|完整)的?)?(?:(?:consecutive|full|additional|more|successive)[ -])?
            (?P<unit>{_UNIT}|(?<=\d)m[gl](?=[a-z]{{2}})|(?<=个半)月)?
            (?:(?<=年)(?P<half_after>半)|(?<=成)(?P<tenths_of_ratio>[一二三四五六七八九])
              |(?<=[元圆角])(?:零?(?P<tenths>{HAN_DIGIT}|\d)角)?(?:零?(?P<hundredths>{HAN_DIGIT}|\d)分(?![期别批摊]))?
              (?P<currency_after>新台币|港币)?[整正]?)?
            (?<![ -])""",
            _amount,
        ),
    )
]
UNITS["月"] = UNITS["个月"]
_OPENINGS = {word[0] for word in (*_IDIOMS, *UNITS) if not word[0].isascii() and word in _IDIOMS}
_ENGLISH_OPENINGS = [
    *_LISTS["english"]["numbers"].split(),
    *_LISTS["english"]["tens"].split(),
    "once",
    *_MONTHS,
    *_ORDINALS,
    *(word for word in _IDIOMS if word.isascii()),
    *(f"a {scale}" for scale in _LISTS["english"]["scales"]),
]
_START = re.compile(
    rf"[\d十拾参第首{''.join(sorted(_OPENINGS))}]|{HAN_DIGIT}|[百千万]分之|[上下]午|晚|{_MINUS}"
    rf"|(?<![a-z])(?=[a-z]){any_of(_ENGLISH_OPENINGS)}|(?<![a-z]){_CURRENCY}"
)


def find_quantities(text: str, start: int = 0, end: int | None = None) -> list[Found]:
    found = list(_scan(text, start, len(text) if end is None else end))
    for index in reversed(range(len(found) - 1)):
        found[index] = _completed(text, found[index], found[index + 1])
    dates = [index for index, each in enumerate(found) if each.quantity.dimension == "date"]
    for before, index in pairwise(dates):
        found[index] = _dated(found[before], found[index])
    return [each for each in found if each.quantity.unit != _BARE_WORD]


_BARE_WORD = "word"


def _scan(text: str, position: int, end: int) -> Iterator[Found]:
    while opening := _START.search(text, position, end):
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
