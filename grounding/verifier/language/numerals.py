"""Turns a written number, in figures or in Chinese or English words, into its exact value."""

import re
from fractions import Fraction
from functools import lru_cache

from grounding.verifier.language.wordlists import any_of, load

_DIGITS = {
    **{digit: value for value, digit in enumerate("零一二三四五六七八九")},
    **{digit: value for value, digit in enumerate("〇壹贰叁肆伍陆柒捌玖")},
    "两": 2,
    "参": 3,
}
_PLACES = {"十": 10, "拾": 10, "百": 100, "佰": 100, "千": 1000, "仟": 1000, "万": 10**4, "亿": 10**8}
_ENGLISH = load("units")["english"]
_WORDS = {
    **{word: value for value, word in enumerate(_ENGLISH["numbers"].split())},
    **{word: 10 * value for value, word in enumerate(_ENGLISH["tens"].split(), start=2)},
}
_SCALES: dict[str, int] = _ENGLISH["scales"]

FIGURES = r"(?:\d{1,3}(?:,\d{3}){1,8}(?!\d)|\d{1,30})(?:\.\d{1,12})?"
HAN_DIGIT = "[零〇一二两三四五六七八九壹贰叁肆伍陆柒捌玖]"
_PLACE = f"[{''.join(_PLACES)}]"
_HAN_PART = rf"(?:{HAN_DIGIT}|{_PLACE}|参(?=[拾佰仟万亿])|(?<=[拾佰仟万零])参)"
# The 一 of 两万一个月 opens the next word, as does any digit after 2万.
_NEXT_WORD = rf"(?<=\d[万亿]){HAN_DIGIT}[^十百千]|(?<=[百千万])一[个年月天次]"
CHINESE = (
    rf"(?:{FIGURES}|{HAN_DIGIT}|[十拾]|参(?=[拾佰仟万]))(?:(?!{_NEXT_WORD}){_HAN_PART}|(?<=[十百千万亿零]){FIGURES}){{0,30}}"
    rf"(?:点{HAN_DIGIT}{{1,8}}[万亿]?)?"
)
_SCALE = any_of(_SCALES)
ENGLISH = (
    rf"(?<![a-z])(?:{any_of(_WORDS)}|a(?=\s{_SCALE}))"
    rf"(?:[ -]{any_of([*_WORDS, *_SCALES])}|(?<=red|and|ion)\sand\s{any_of(_WORDS)}){{0,20}}"
)
NUMBER = rf"(?:{FIGURES}\s?{_SCALE}|{CHINESE}|{ENGLISH})"

_PIECES = re.compile(rf"{FIGURES}|[a-z]+|[^\s-]")


@lru_cache(maxsize=4096)
def number(text: str) -> Fraction | None:
    """The value of a match of `NUMBER`, or None where it names no single one, as 两三 and 七八十 do."""
    pieces = _PIECES.findall(text)
    if pieces[-1] in _WORDS or pieces[-1] in _SCALES:
        return _english(pieces)
    if "点" in text:
        return _chinese_decimal(*text.split("点"))
    if len(pieces) > 2 and all(piece in _DIGITS for piece in pieces):
        return Fraction("".join(str(_DIGITS[piece]) for piece in pieces))
    return _chinese(pieces)


def _english(pieces: list[str]) -> Fraction:
    total = group = Fraction(0)
    for piece in pieces:
        if piece == "hundred":
            group = (group or 1) * Fraction(100)
        elif piece in _SCALES:
            total, group = total + (group or 1) * _SCALES[piece], Fraction(0)
        elif piece not in ("a", "and"):
            group += _WORDS[piece] if piece in _WORDS else Fraction(piece.replace(",", ""))
    return total + group


def _chinese_decimal(whole: str, rest: str) -> Fraction | None:
    integer = number(whole)
    decimals = "".join(str(_DIGITS[digit]) for digit in rest if digit in _DIGITS)
    return None if integer is None else (integer + Fraction(f"0.{decimals}")) * _PLACES.get(rest[-1], 1)


def _chinese(pieces: list[str]) -> Fraction | None:
    total = group = Fraction(0)
    digit: Fraction | None = None
    place = 1
    for piece in pieces:
        if piece in "零〇":
            place = 1
        elif piece not in _PLACES:
            if digit is not None:
                return None
            digit = Fraction(_DIGITS.get(piece) or piece.replace(",", ""))
        else:
            place = _PLACES[piece]
            if place < 10**4:
                group += (1 if digit is None else digit) * place
            else:
                lower = total % place if total >= place else total
                total, group = total - lower + (lower + group + (digit or 0)) * place, Fraction(0)
            digit = None
    # A last lone digit takes the next place down: 三万五 is 35,000.
    if digit is not None and place > 10 and len(pieces[-1]) == 1:
        digit *= place // 10
    return total + group + (digit or 0)
