"""Figures in other notations: 1.250.000,00 and 1 250 000, powers of ten, $2m and 1½."""

import re
import unicodedata
from fractions import Fraction

from grounding.verifier.language.amounts import CURRENCY, MINUS, UNITS
from grounding.verifier.language.numerals import FIGURES
from grounding.verifier.language.quantity import Form, Quantity
from grounding.verifier.language.wordlists import any_of, load

VULGAR_FRACTION = "[¼-¾⅐-⅞]"

_SHORT_SCALES: dict[str, int] = load("units")["english"]["short_scales"]
_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺", "0123456789-+", "^()")
_BEFORE = rf"(?P<minus>{MINUS})?(?:(?P<currency>{CURRENCY}) ?)?"
_AFTER = rf"(?: ?(?P<unit>{any_of(UNITS)}))?"
_DECIMAL_COMMA = r"(?:,\d\d?(?!\d))"
# Where a dot before three digits usually parts thousands.
_DOTTED_CURRENCIES = ("EUR", "CHF")


def _meaning(match: re.Match[str]) -> tuple[str, str, Fraction]:
    return UNITS.get(match["currency"] or match["unit"] or "", ("number", "", Fraction(1)))


def _quantity(match: re.Match[str], written: Fraction | None) -> Quantity:
    """A figure with no one reading matches only the same figure, written the same way."""
    dimension, unit, factor = _meaning(match)
    if written is None:
        return Quantity(dimension, unit, None, vague=f"{match['minus'] or ''}{match['figures']}")
    written *= -1 if match["minus"] else 1
    return Quantity(dimension, unit, written * factor, written, spelling=match["currency"] or match["unit"] or "")


def _continental(match: re.Match[str]) -> Quantity:
    return _quantity(match, Fraction(re.sub(r"[. ]", "", match["figures"]).replace(",", ".")))


def _spaced(match: re.Match[str]) -> Quantity | None:
    """Without a currency, these may be two numbers side by side."""
    return _continental(match) if _meaning(match)[0] == "money" else None


def _decimal_comma(match: re.Match[str]) -> Quantity | None:
    return _continental(match) if _meaning(match)[1] in _DOTTED_CURRENCIES or match["unit"] == "%" else None


def _one_dot(match: re.Match[str]) -> Quantity | None:
    """250.000 EUR is a quarter of a million, 3.125元 is a price, and 1.459 EUR could be either."""
    dimension, unit, _ = _meaning(match)
    if unit in _DOTTED_CURRENCIES:
        return _continental(match) if match["figures"].endswith("00") else _quantity(match, None)
    return _quantity(match, None) if match["figures"].endswith("000") and dimension in ("money", "number") else None


def _grouped(match: re.Match[str]) -> Quantity:
    return _quantity(match, Fraction(re.sub("[',]", "", match["figures"])))


def _power_of_ten(match: re.Match[str]) -> Quantity:
    return _quantity(
        match, Fraction(match["times"] or 1) * Fraction(10) ** int(match["power"].translate(_SUPERSCRIPTS))
    )


def _other_power(match: re.Match[str]) -> Quantity | None:
    """After a sum of money, a raised digit is a footnote's mark."""
    return None if match["currency"] else _quantity(match, None)


def _shortened(match: re.Match[str]) -> Quantity | None:
    """Without a currency, 2m is a length."""
    if _meaning(match)[0] != "money" and match["scale"] != "k":
        return None
    return _quantity(match, Fraction(match["figures"].replace(",", "")) * _SHORT_SCALES[match["scale"]])


def _vulgar(match: re.Match[str]) -> Quantity:
    top, below = unicodedata.normalize("NFKC", match["part"]).split("⁄")
    amount = int(match["whole"] or 0) + Fraction(int(top), int(below))
    is_share = not (match["whole"] or match["currency"] or match["unit"])
    return Quantity("ratio", "ratio", amount, Fraction(top)) if is_share else _quantity(match, amount)


def _form(figures: str, scale: str = "") -> str:
    return rf"{_BEFORE}(?P<figures>{figures}){scale}{_AFTER}"


_RAISED = r"[⁻⁺]?[⁰¹²³⁴-⁹]{1,3}|\^\(?-?\d{1,3}\)?"
_WHOLE = r"(?![.,]?\d|[万亿])"

NOTATION_FORMS: list[Form] = [
    (
        _form(rf"[1-9]\d{{0,2}}(?:(?:\.\d{{3}}){{2,8}}{_DECIMAL_COMMA}?|\.\d{{3}}{_DECIMAL_COMMA}){_WHOLE}"),
        _continental,
    ),
    (_form(rf"[1-9]\d{{0,2}}(?: \d{{3}}){{1,8}}{_DECIMAL_COMMA}?{_WHOLE}"), _spaced),
    (_form(rf"\d{{1,9}}{_DECIMAL_COMMA}{_WHOLE}"), _decimal_comma),
    (_form(rf"[1-9]\d{{0,2}}\.\d{{3}}{_WHOLE}(?! [mb]illion)"), _one_dot),
    (_form(rf"(?:\d{{1,3}}(?:'\d{{3}}){{1,8}}|\d\d?(?:,\d\d){{1,4}},\d{{3}})(?:\.\d\d?)?{_WHOLE}"), _grouped),
    (_form(rf"(?:(?P<times>\d{{1,9}}(?:\.\d{{1,9}})?) ?[×x*·] ?)?10(?P<power>{_RAISED})"), _power_of_ten),
    (_form(r"(?P<times>\d(?:\.\d{1,9})?)e(?P<power>[+-]?\d\d?)(?![\da-z])"), _power_of_ten),
    (_form(rf"\d{{1,2}}(?:\.\d{{1,9}})?(?:{_RAISED})"), _other_power),
    (_form(FIGURES, rf" ?(?P<scale>{any_of(_SHORT_SCALES)})"), _shortened),
    (_form(rf"(?:(?P<whole>\d{{1,3}}) ?)?(?P<part>{VULGAR_FRACTION})"), _vulgar),
]
