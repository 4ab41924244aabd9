"""Writes the numbers of automatic lists, in the formats that Word and HTML name."""

from collections.abc import Callable, Sequence

from ingestion.reading.structure.vocabulary import ENGLISH_NUMBERS, ENGLISH_ORDINALS

_ROMAN = (
    (1000, "m"), (900, "cm"), (500, "d"), (400, "cd"), (100, "c"), (90, "xc"), (50, "l"), (40, "xl"),
    (10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i"),
)  # fmt: skip
_DIGITS = "零一二三四五六七八九"


def chinese_numeral(number: int) -> str:
    if not 0 < number < 10_000:
        return str(number) if number else "零"
    written = ""
    for digit, unit in zip(f"{number:04}", ("千", "百", "十", ""), strict=True):
        written += _DIGITS[int(digit)] + unit if digit != "0" else "" if written.endswith("零") else "零"
    return written.strip("零").removeprefix("一" if 10 <= number < 20 else "")


def roman_numeral(number: int) -> str:
    if not 0 < number < 4000:
        return str(number)
    written = ""
    for value, letters in _ROMAN:
        count, number = divmod(number, value)
        written += letters * count
    return written


def list_number(number: int, format: str) -> str:
    """`format` is one of Word's names for a number format. An unknown one counts in digits, as Word does."""
    if format in _SEQUENCES and 0 < number <= len(_SEQUENCES[format]):
        return _SEQUENCES[format][number - 1]
    return _WRITERS.get(format, str)(number)


def _letters(number: int) -> str:
    repeats, position = divmod(number - 1, 26)
    return chr(ord("a") + position) * (repeats + 1) if 0 < number < 800 else str(number)


def _ordinal(number: int) -> str:
    return f"{number}{'th' if 11 <= number % 100 <= 13 else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"


def _capital_numeral(number: int, digits: str) -> str:
    written = ("一" if 10 <= number < 20 else "") + chinese_numeral(number)
    return written.translate(str.maketrans("一二三四五六七八九十百千", digits + "拾佰仟"))


def _digit_by_digit(number: int) -> str:
    return str(number).translate(str.maketrans("0123456789", "〇" + _DIGITS[1:]))


def _characters(first: str, count: int) -> list[str]:
    return [chr(ord(first) + offset) for offset in range(count)]


_SEQUENCES: dict[str, Sequence[str]] = {
    "ideographTraditional": "甲乙丙丁戊己庚辛壬癸",
    "ideographZodiac": "子丑寅卯辰巳午未申酉戌亥",
    "decimalEnclosedCircle": _characters("①", 20),
    "decimalEnclosedCircleChinese": _characters("①", 10),
    "decimalEnclosedParen": [f"({number})" for number in range(1, 21)],
    "decimalEnclosedFullstop": [f"{number}." for number in range(1, 21)],
    "ideographEnclosedCircle": [f"（{numeral}）" for numeral in "一二三四五六七八九十"],
    "cardinalText": [word.title() for word in ENGLISH_NUMBERS],
    "ordinalText": [word.title() for word in ENGLISH_ORDINALS],
}
_WRITERS: dict[str, Callable[[int], str]] = {
    "none": lambda number: "",
    "decimalZero": lambda number: f"{number:02}",
    "decimalFullWidth": lambda number: "".join(chr(ord(digit) + 0xFEE0) for digit in str(number)),
    "numberInDash": lambda number: f"- {number} -",
    "ordinal": _ordinal,
    "lowerLetter": _letters,
    "upperLetter": lambda number: _letters(number).upper(),
    "lowerRoman": roman_numeral,
    "upperRoman": lambda number: roman_numeral(number).upper(),
    "chineseCountingThousand": chinese_numeral,
    "taiwaneseCountingThousand": chinese_numeral,
    "japaneseCounting": chinese_numeral,
    "chineseCounting": lambda number: chinese_numeral(number) if number < 100 else _digit_by_digit(number),
    "taiwaneseCounting": lambda number: chinese_numeral(number) if number < 100 else _digit_by_digit(number),
    "ideographDigital": _digit_by_digit,
    "taiwaneseDigital": _digit_by_digit,
    "chineseLegalSimplified": lambda number: _capital_numeral(number, "壹贰叁肆伍陆柒捌玖"),
    "ideographLegalTraditional": lambda number: _capital_numeral(number, "壹貳參肆伍陸柒捌玖"),
}
