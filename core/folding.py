"""Folds away the differences that never change meaning, and remembers where each character came from.

Width, case, script, radicals, quote marks, dashes, invisible characters and line wraps are folded. Superscripts
and circled digits are kept: `m²` is not `m2`, and `5①` is not `51`.
"""

import re
import unicodedata
from bisect import bisect_right
from dataclasses import dataclass
from functools import cache

import opencc

from core.characters import with_ideographs

_MARKS = {
    **dict.fromkeys("“”„‟「」『』〝〞＂«»", '"'),
    **dict.fromkeys("‘’‚‛＇`", "'"),
    **dict.fromkeys("‐‑‒–—―−－﹣─", "-"),
    **dict.fromkeys("〜～∼", "~"),
    **dict.fromkeys("【〔〖［", "["),
    **dict.fromkeys("】〕〗］", "]"),
    "〈": "《",
    "〉": "》",
    "⁄": "/",
    "µ": "μ",
    "○": "〇",
    "℃": "℃",
    "⁻": "⁻",
    "⁺": "⁺",
    "…": "…",
    "⋯": "…",
}
_DROPPED = "\0"
_EXPANDS = "\1"  # stands in for a character that folds to several, such as a ligature
_WIDE = r"\u2e80-\u9fff\uf900-\ufaff\U00020000-\U0003134f"
_GAP = r"[\s\0]"
_CHANGES = re.compile(
    rf"""(?P<joined>
          (?<=[{_WIDE}]){_GAP}+ | (?<!{_GAP}){_GAP}++(?=[{_WIDE}]|\Z) | \A{_GAP}+
        | (?<=\d,)\r?\n(?=\d{{3}}(?!\d)) | (?<=\d)\r?\n(?=,\d{{3}}(?!\d))
        | \0++(?!\s)
        )
      | (?P<space>{_GAP}{{2,}}|[^\S ])
      | \x01""",
    re.VERBOSE,
)
# For finding a quotation: only a space between digits is kept, and a word may be hyphenated or in bold.
_TIGHT_CHANGES = re.compile(
    rf"""(?P<space>(?<=\d){_GAP}++(?=\d))
      | (?P<joined>{_GAP}+ | (?<=[a-z])-(?={_GAP}*[a-z]) | \*\*)
      | \x01""",
    re.VERBOSE,
)


@dataclass(frozen=True, slots=True)
class Folded:
    text: str
    # Each run copies characters one for one: it starts at `_starts[i]` here and at `_origins[i]` in the original.
    _starts: tuple[int, ...]
    _origins: tuple[int, ...]

    def origin(self, index: int) -> int:
        run = bisect_right(self._starts, index) - 1
        return self._origins[run] + index - self._starts[run]

    def span(self, start: int, end: int) -> tuple[int, int]:
        """The span of the original text that folded to `text[start:end]`."""
        first = self.origin(start)
        return first, self.origin(end - 1) + 1 if end > start else first


def fold(text: str, *, tight: bool = False) -> Folded:
    mapped = text.translate(_CHARACTERS)
    pieces: list[str] = []
    starts, origins = [0], [0]
    copied = length = 0
    for change in (_TIGHT_CHANGES if tight else _CHANGES).finditer(mapped):
        at = change.start()
        replacement = "" if change["joined"] else " " if change["space"] else _fold_character(text[at])
        length += at - copied
        for _ in replacement:
            starts.append(length)
            origins.append(at)
            length += 1
        pieces += mapped[copied:at], replacement
        copied = change.end()
        starts.append(length)
        origins.append(copied)
    pieces.append(mapped[copied:])
    return Folded("".join(pieces), tuple(starts), tuple(origins))


class _Characters(dict[int, str]):
    def __missing__(self, code: int) -> str:
        folded = _fold_character(chr(code))
        self[code] = folded if len(folded) == 1 else _EXPANDS
        return self[code]


_CHARACTERS = _Characters()


def _fold_character(character: str) -> str:
    if character in _MARKS:
        return _MARKS[character]
    if character.isspace():
        return character
    category = unicodedata.category(character)
    if category in ("Cf", "Cc", "Cs") or "VARIATION SELECTOR" in unicodedata.name(character, ""):
        return _DROPPED
    if category == "No":
        return character
    folded = unicodedata.normalize("NFKC", with_ideographs(character)).lower()
    return folded if folded.isascii() else str(_simplifier().convert(folded))


@cache
def _simplifier() -> opencc.OpenCC:
    return opencc.OpenCC("t2s")
