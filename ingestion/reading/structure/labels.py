"""Numbers that open a provision (第五条之一, 1.1, (a)), and references to them."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import NamedTuple

from core.characters import is_wide, plain
from ingestion.reading.structure import vocabulary as words

_ANY_LABEL = re.compile(
    "|".join(f"({re.sub(r'[(][?]P<[a-z]+>', '(?:', pattern)})" for pattern in words.LABELS.values())
)
_STYLES = list(words.LABELS)
_ROMAN = {"i": 1, "v": 5, "x": 10, "l": 50, "c": 100}
LETTERED = frozenset({"(a)", "(A)", "a)", "A)", "a.", "A."})


class ArticleNumber(NamedTuple):
    """第五条之一 is ((5,), 1); Section 5.01 is ((5, 1), 0). Sorts in the order of a document."""

    parts: tuple[int, ...]
    insertion: int = 0

    def follows(self, earlier: "ArticleNumber") -> bool:
        if self.insertion:
            return self.parts == earlier.parts and self.insertion == earlier.insertion + 1
        return self.parts == (*earlier.parts[:-1], earlier.parts[-1] + 1)


@dataclass(frozen=True, slots=True)
class Label:
    style: str
    number: ArticleNumber
    end: int
    roman: int = 0  # its value if the letters are a Roman numeral, as (i) may be

    @property
    def rank(self) -> int | None:
        return words.RANKS.get(self.style)


def article_number(reference: str) -> ArticleNumber | None:
    """The number in a label or a reference: 第一百八十八条, 第188条, 第五条之一, Section 5.1, § 3, 5.1."""
    text = plain(reference)
    for pattern in words.REFERENCES:
        if match := pattern.search(text):
            return _number(match)
    return None


def find_label(text: str, start: int, end: int) -> Label | None:
    """The label that opens `text[start:end]`, which is in plain spelling."""
    found = _ANY_LABEL.match(text, start, end)
    if not found or not found.lastindex:
        return None
    style = _STYLES[found.lastindex - 1]
    match = _pattern(style).match(text, start, end)
    if not match or (style in ("1.1", "1") and words.QUANTITY_TAIL.match(text, match.end(), end)):
        return None
    if style in LETTERED:
        letters = match["number"].lower()
        position = ord(letters[0]) - ord("a") + 1 + 26 * (len(letters) - 1)
        roman = _roman(letters) if set(letters) <= set("ivx") else 0
        return Label(style, ArticleNumber((0 if roman and len(letters) > 1 else position,)), match.end(), roman)
    return Label((match.groupdict().get("unit") or style).lower(), _number(match), match.end())


def cell_label(text: str, start: int, end: int) -> Label | None:
    """The label that opens a table's cell. Alone in its cell, a number needs no stop after it."""
    if text[start:end].isdecimal() and end - start <= 3:
        return Label("1.", ArticleNumber((int(text[start:end]),)), end)
    label = find_label(text, start, end)
    return None if label is None or label.style in ("•", "1") else label


def is_caption(text: str) -> bool:
    """Whether words in plain spelling name a subject (违约责任, Governing Law) and assert nothing."""
    # The point of "Amendment No. 1" ends no sentence.
    text = words.NUMBER_SIGN.sub("No ", text.strip(" \t\n.:-–—"))
    if is_wide(text):
        return len(text.replace(" ", "")) <= 30 and not words.NOT_IN_CAPTION.search(text)
    major = [word for word in text.split()[:20] if word not in words.MINOR_WORDS and word[0].isalpha()]
    if len(text) > 120 or ":" in text or ". " in text or "_" in text or words.OPEN_ENDED.search(text):
        return False
    return all(word[0].isupper() for word in major[: 1 if len(major) <= 3 else None])


@cache
def _pattern(style: str) -> re.Pattern[str]:
    return re.compile(words.LABELS[style])


def _number(match: re.Match[str]) -> ArticleNumber:
    groups = match.groupdict()
    parts = tuple(_value(part) for part in re.split("[.-]", groups.get("number") or "0"))
    if lettered := groups.get("letter"):
        letters, _, further = lettered.replace("–", "-").partition("-")
        place = int(letters[0], 36) - 9 + 26 * (len(letters) - 1)
        # 450e-1 must differ from 450e, and from 450f.
        return ArticleNumber(parts, place * 1000 + int(further) if further else place)
    return ArticleNumber(parts, _value(groups.get("insertion") or "0"))


@lru_cache(maxsize=4096)
def _value(numeral: str) -> int:
    numeral = numeral.replace(" ", "").lower()
    if numeral.isdecimal():
        return int(numeral)
    if numeral in words.ENGLISH_NUMBERS:
        return words.ENGLISH_NUMBERS.index(numeral) + 1
    if numeral.isascii():
        return _roman(numeral) if set(numeral) <= _ROMAN.keys() else int(numeral, 36) - 9
    if "①" <= numeral <= "⑳":
        return int(unicodedata.numeric(numeral))
    total = digits = 0
    for character in numeral:
        if character in words.UNITS:
            total, digits = total + (digits or 1) * words.UNITS[character], 0
        else:
            digits = digits * 10 + words.DIGITS[character]
    return total + digits


def _roman(numeral: str) -> int:
    values = [_ROMAN[letter] for letter in numeral]
    return sum(-value if value < after else value for value, after in zip(values, [*values[1:], 0], strict=True))
