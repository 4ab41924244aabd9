"""Writes the numbers of automatic lists, in the formats that Word and HTML name."""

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
