"""The ways of writing a fraction, an ordinal, or a number with its unit."""

import re
from fractions import Fraction

from grounding.verifier.language.numerals import CHINESE, HAN_DIGIT, NUMBER, number
from grounding.verifier.language.quantity import Form, Quantity
from grounding.verifier.language.wordlists import any_of, groups, load, phrases

_LISTS = load("units")
_ENGLISH = _LISTS["english"]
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
_ORDINALS = {"首": 1} | {word: index for index, word in enumerate(_ENGLISH["ordinals"].split(), start=1)}
_ORDINAL_UNITS = {word: f"th {unit}" for unit, words in _LISTS["ordinals"].items() for word in words.split()}
_PARTS = {word + ending: part for word, part in _ENGLISH["parts"].items() for ending in ("", "s")}

CURRENCY = any_of(word for word, (kind, *_) in UNITS.items() if kind == "money" and word not in "元圆块钱角")
MINUS = (
    r"零下|(?:minus|negative)[ ]|(?<=[为是])负|(?<![\da-z%℃)年月日元])-(?=[\d.]+[ ]?(?:℃|°|degrees))"
    rf"|(?<![^ (:=为是付偿达计])-(?=\d|{CURRENCY}[ ]?\d)(?<![\d%)][ ]-)"
)
_FEW = any_of(_ENGLISH["numbers"].split())
_ANNIVERSARY = r"(?: \(\w+\))?(?P<anniversary> anniversary)?"
_AMOUNT = rf"""(?x)
    (?P<minus>{MINUS})? (?P<either_way>±[ ]?)? (?:(?P<currency>{CURRENCY})[ :]?[¥$]?(?P<minus_after>-)?)?
    (?P<number>{NUMBER}) (?P<vague>[余多几][万亿]?|来(?=[天个年万元块])|个多(?=月|小时))?
    (?:\ (?:&|and)\ (?P<cents>\d\d|no)/100)?
    (?:\ ?\( (?P<figures>{NUMBER}) (?P<percent>%|\ per\ ?cent)? \))? (?:\](?=\ [a-z]))?
    (?: (?P<half>个半(?=月|小时)|\ and\ (?:a|one)[ -]half\ ) | [ -] | 个?(?:连续|完整)的? )?
    (?:(?:consecutive|full|additional|more|successive)[ -])?
    (?P<unit>(?!折[算合旧抵价]){any_of(UNITS)} | (?<=\d)m[gl](?=[a-z]{{2}}) | (?<=个[半多])月|(?<=\d)x(?![a-z]|[ ]?\d))?
    (?: (?<=年)(?P<half_after>半)
      | (?<=成)(?P<tenths_of_ratio>[一二三四五六七八九])
      | (?<=[元圆角]) (?:零?(?P<tenths>{HAN_DIGIT}|\d)角)? (?:零?(?P<hundredths>{HAN_DIGIT}|\d)分(?![期别批摊]))?
        (?P<currency_after>新台币|港币)? [整正]?
    )?
    (?<![ -])"""


def _fraction(match: re.Match[str]) -> Quantity | None:
    parts = match.groupdict()
    below = parts["below"]
    top = number(parts["top"])
    divisor = _PARTS.get(below) or number(below if below[0] not in "百千万" else f"一{below}")
    if top is None or not divisor:
        return None
    amount = top / divisor + _value_of(parts.get("whole"))
    return Quantity("ratio", "ratio", amount / 100 if parts.get("percent") else amount, top)


def _value_of(text: str | None) -> Fraction:
    return (number(text) if text and text != "no" else None) or Fraction(0)


def _ordinal(match: re.Match[str]) -> Quantity:
    parts = match.groupdict()
    amount = Fraction(_ORDINALS[parts["number"]]) if parts["number"] in _ORDINALS else number(parts["number"])
    if parts.get("anniversary") and amount:
        return Quantity("period", "month", amount * 12, amount)
    return Quantity("ordinal", _ORDINAL_UNITS.get(parts.get("unit") or "", "th"), amount, amount)


def _amount(match: re.Match[str]) -> Quantity | None:
    spelling, written = _spelling(match), _written(match)
    vague = "+" if match["vague"] else match["number"] if written is None else "±" if match["either_way"] else ""
    disputed = bool(match["figures"]) and number(match["figures"]) != written
    if not spelling:
        # Without a unit, a short Chinese numeral is more likely part of a word.
        is_word = not re.match(r"\d|[a-z]|.+[万亿]|.[十百千]", match["number"]) or match["number"] == "one"
        return None if is_word else Quantity("number", "", written, written, vague=vague, disputed=disputed)
    dimension, unit, factor = UNITS[spelling]
    if written is None:
        return Quantity(dimension, unit, None, vague=vague)
    if spelling == "折" and written > 10:
        factor /= 10
    amount = (written + _remainder(match) * (10 if spelling == "角" else 1)) * factor
    return Quantity(dimension, unit, amount, written, vague=vague, spelling=spelling, disputed=disputed)


def _spelling(match: re.Match[str]) -> str | None:
    if match["unit"] in ("元", "圆", "dollars"):
        return match["currency"] or match["currency_after"] or match["unit"]
    unit = {"月": "个月", "x": "倍"}.get(match["unit"], match["unit"])
    return unit or (match["percent"] and "%") or match["currency"]


def _written(match: re.Match[str]) -> Fraction | None:
    text = match["number"]
    written = number(text)
    if written is None and match["unit"] == "折":
        written = number(f"{text[0]}点{text[1:]}")
    scale = {"万": 10**4, "亿": 10**8}.get((match["vague"] or "")[-1:], 1)
    return None if written is None else written * scale * (-1 if match["minus"] or match["minus_after"] else 1)


def _remainder(match: re.Match[str]) -> Fraction:
    """What is written after the whole number: the 半 of 一年半, or the 角 and 分 of a sum."""
    half = Fraction(bool(match["half"] or match["half_after"]), 2)
    tenths = _value_of(match["tenths"] or match["tenths_of_ratio"])
    return half + tenths / 10 + _value_of(match["hundredths"] or match["cents"]) / 100


AMOUNT_FORMS: list[Form] = [
    (rf"(?P<below>[百千万]|{CHINESE})分之(?P<top>{CHINESE})", _fraction),
    (
        r"(?:(?P<whole>\d{1,3})[ -](?=\d/\d+ ?%))?(?P<top>\d{1,2})/(?P<below>\d{1,3})(?![\d/])"
        r"(?P<percent> ?(?:of 1)?%)?",
        _fraction,
    ),
    (
        rf"(?:(?P<whole>{_FEW}) and (?=\S+(?: [a-z]+)? per ?cent))?"
        rf"(?P<top>{_FEW})[ -](?P<below>{any_of(_PARTS)})(?![ -]part)"
        r"(?P<percent>(?: of one)? per ?cent)?",
        _fraction,
    ),
    (
        rf"第?(?P<number>(?<=第){CHINESE}|首(?=[笔期批年]))(?![人方者])(?<!第二(?=[天日]))"
        rf"个?(?P<unit>{any_of(_ORDINAL_UNITS)})?",
        _ordinal,
    ),
    (rf"(?P<number>\d{{1,3}})(?:st|nd|rd|th)\b{_ANNIVERSARY}", _ordinal),
    (rf"(?P<number>{any_of(_ORDINALS.keys() - {'首'})})(?![ -]part|,){_ANNIVERSARY}", _ordinal),
    (r"once(?= (?:per|an?|each|every|in any|only)\b)|(?<=only )once", lambda _: _IDIOMS["once only"]),
    (any_of(_IDIOMS), lambda match: _IDIOMS[match[0]]),
    (_AMOUNT, _amount),
]

_ENGLISH_OPENINGS = [
    "once",
    *(word for name in ("numbers", "tens", "days") for word in _ENGLISH[name].split()),
    *(word for word in _IDIOMS if word.isascii()),
    *(f"a {scale}" for scale in _ENGLISH["scales"]),
]
# Where one of the forms may start. Trying them only there is what keeps the search quick.
AMOUNT_OPENING = (
    rf"[\d十拾参第首±]|{HAN_DIGIT}|[百千万]分之|{MINUS}|{any_of(word for word in _IDIOMS if not word.isascii())}"
    rf"|(?<![a-z])(?:(?=[a-z]){any_of(_ENGLISH_OPENINGS)}|{CURRENCY})"
)
