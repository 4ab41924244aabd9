"""A spreadsheet's number or date, as its format shows it: 0.05 as 5%, 12000 as ¥12,000.00."""

import re
from datetime import date, datetime, time
from decimal import ROUND_HALF_UP, Decimal

_PART = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*!].|General|[0#?](?:[0#?,.]*)|\.[0#?]+|.', re.I | re.S)
_DIGITS = re.compile(r"[0#?.][0#?,.]*|General", re.I)
_CURRENCY = re.compile(r"\[\$([^-\]]*)")
# Conditions, fractions and exponents.
_UNREAD = re.compile(r"\[[<>=]|^[/Ee]$")
_SIGNIFICANT = 15  # digits that Excel keeps


def shown_number(number: float, format: str) -> str | None:
    """None if the format is of a kind that is not followed here."""
    sections: list[list[str]] = [[]]
    for part in _PART.findall("General" if format in ("", "@") else format):
        sections.append([]) if part == ";" else sections[-1].append(part)
    place = 1 if number < 0 and len(sections) > 1 else 2 if number == 0 and len(sections) > 2 else 0
    parts = sections[place]
    patterns = [part for part in parts if _DIGITS.fullmatch(part)]
    if len(patterns) > 1 or any(_UNREAD.match(part) for section in sections for part in section):
        return None
    value = abs(Decimal(f"{number:.{_SIGNIFICANT}g}")) * 100 ** parts.count("%")
    shown = "".join(_digits(value, part) if part in patterns else _literal(part) for part in parts).strip()
    # A negative that is shown only by its colour needs its sign.
    return f"-{shown}" if number < 0 and shown and not re.search("[-(（]", shown) else shown


def shown_moment(moment: date | time, format: str) -> str:
    """Year first, whatever the format's order, so that 01/02 cannot be taken two ways."""
    if isinstance(moment, time):
        return f"{moment:%H:%M}"
    codes = re.sub(r'"[^"]*"|\[[^\]]*\]', "", format.lower())
    clock = f" {moment:%H:%M}" if isinstance(moment, datetime) and "h" in codes else ""
    day = f"{moment.day}日" if "d" in codes else ""
    if "年" in format or "月" in format:
        return f"{moment.year}年{moment.month}月{day}{clock}"
    return f"{moment:%Y-%m-%d}{clock}" if day else f"{moment:%Y-%m}"


def _digits(value: Decimal, pattern: str) -> str:
    if pattern.lower() == "general":
        return f"{value.normalize():f}"
    whole, _, fraction = pattern.rstrip(",").partition(".")
    value /= 1000 ** (len(pattern) - len(pattern.rstrip(",")))
    rounded = value.scaleb(len(fraction)).to_integral_value(ROUND_HALF_UP).scaleb(-len(fraction))
    before, _, after = format(rounded, f"{',' if ',' in whole else ''}.{len(fraction)}f").partition(".")
    after = after.rstrip("0").ljust(fraction.count("0"), "0")
    return before.zfill(whole.count("0")) + (f".{after}" if after else "")


def _literal(part: str) -> str:
    if part[0] == "[":
        return currency[1] if (currency := _CURRENCY.match(part)) else ""
    if part[0] in "_*" and len(part) == 2:  # padding
        return ""
    return part.strip('"') if part[0] == '"' else part[-1]
