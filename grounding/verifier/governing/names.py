"""Finds the parties and contract numbers that a text names, at a cost that does not grow with the library."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

from grounding.verifier.governing.phrasing import phrasing, says
from grounding.verifier.governing.profile import Profile
from grounding.verifier.language.lexicon import meaning
from grounding.verifier.language.segmentation import is_city, opening_place, tagged
from grounding.verifier.thresholds import BRAND_CHARACTERS, CONTRACT_NUMBER_DIGITS

_NAME_TAGS = ("nr", "ns", "nt", "nz")
_HAN_RUN = re.compile(r"[\u3400-\u9fff]+")
_RUN = re.compile("[a-z0-9]+")
_WORD_END = re.compile(r"[a-z0-9]+|[^a-z0-9]")


@dataclass(frozen=True, slots=True)
class Mention:
    text: str
    keys: frozenset[str] | set[str]  # of the documents that it fits; none, for a stranger
    is_sure: bool = True  # not so for a brand that is also an everyday word


def core_name(name: str) -> str:
    return phrasing("legal_form").sub("", name) or name


def code_of(number: str) -> tuple[str, ...]:
    """LX-2024-017 and lx/2024/017 are one number."""
    return tuple(_RUN.findall(number))


def place_of(name: str) -> str:
    """The 济南 of 济南恒岳医疗. The 澄江 of 澄江银行 is its brand."""
    word = "中国" if tagged(name)[0][0] == "中国" else opening_place(name)
    rest = name[len(word) :]
    if not word or len(rest) < BRAND_CHARACTERS or phrasing("industry").match(rest):
        return ""
    return word + (place_of(rest) if word.endswith("省") else rest[0] * bool(phrasing("place_ending").match(rest)))


class Names:
    def __init__(self) -> None:
        self._forms: dict[str, set[str]] = defaultdict(set)
        self._codes: dict[tuple[str, ...], set[str]] = defaultdict(set)
        self.parties: dict[str, set[str]] = defaultdict(set)
        self._longest = 0

    def add(self, key: str, profile: Profile) -> None:
        for name in (*profile.parties, *profile.short_names):
            if name not in self.parties:
                self._longest = max(self._longest, len(name))
                for form in _forms(name):
                    self._forms[form].add(name)
            self.parties[name].add(key)
        code = code_of(profile.number)
        for start in range(len(code)):
            self._codes[code[start:]].add(key)

    def find(self, text: str) -> list[Mention]:
        return [*self._numbers_in(text), *self._parties_in(text)]

    def _numbers_in(self, text: str) -> Iterator[Mention]:
        for match in phrasing("code").finditer(text):
            code, before, after = code_of(match[0]), text[: match.start()], text[match.end() :]
            is_plain = (
                len(code) == 1 and code[0].isdigit() and len(code[0]) < CONTRACT_NUMBER_DIGITS and after[:1] != "号"
            )
            is_announced = says("before_number", before) or bool(phrasing("after_number").match(after))
            if len(match[0]) < 3 or not any(map(str.isdigit, match[0])) or (is_plain and not is_announced):
                continue
            if code in self._codes:
                yield Mention(match[0], self._codes[code])
            elif is_announced and len(code) > 1 and self._codes and not re.fullmatch(r"[\d.()]+[a-z]?\)?", match[0]):
                yield Mention(match[0], frozenset())

    def _parties_in(self, text: str) -> Iterator[Mention]:
        edges = [0, *(match.end() for match in _WORD_END.finditer(text))]
        position = 0
        for index, start in enumerate(edges):
            ends = (end for end in edges[index + 1 : index + self._longest + 1] if text[start:end] in self._forms)
            if start >= position and (end := max(ends, default=0)):
                position = end
                yield self._mention(text, start, end)

    def _mention(self, text: str, start: int, end: int) -> Mention:
        """北京华信物流 is a stranger to a library that has only 上海华信科技."""
        form = text[start:end]
        place, industry = _place_before(text, start), phrasing("industry").match(text, end)
        is_formal = bool(industry and re.match(".{0,6}?公司", text[industry.end() :]))
        trade = industry[0] if industry and is_formal else ""
        names = [name for name in self._forms[form] if trade in name and (place in name or not place_of(name))]
        if not names and not (is_formal or len(form) > BRAND_CHARACTERS):
            names = list(self._forms[form])
        keys = self.parties[names[0]] if len(names) == 1 else {key for name in names for key in self.parties[name]}
        return Mention(form if names else place + form + trade, keys, _is_sure(text, start, end))


def _forms(name: str) -> set[str]:
    """Each opening of the name that takes in its brand, with or without its place."""
    if name.isascii():
        words = re.findall(r"[^ ,]+", core_name(name))
        starts = [0, 1] if says("english_place", words[0]) or core_name(name) == name else [0]
        forms = {" ".join(words[start:end]) for start in starts for end in range(start + 1, len(words) + 1)}
        return {name, *(form for form in forms if len(form) > 2 and not phrasing("english_place").match(form))}
    place = len(place_of(core_name(name)))
    brand = len(name) if len(name) <= 3 and core_name(name) == name else place + BRAND_CHARACTERS
    return {name[start:end] for start in {0, place} for end in range(brand, len(name) + 1)}


def _place_before(text: str, start: int) -> str:
    run = re.search(f"{_HAN_RUN.pattern}$", text[max(start - 8, 0) : start])
    word, tag = tagged(run[0])[-1] if run else ("", "")
    return word.rstrip("省市") if (tag == "ns" and len(word) > 1) or is_city(word) else ""


def _is_sure(text: str, start: int, end: int) -> bool:
    form = text[start:end]
    if form.isascii():
        return " " in form or not meaning(form)
    if len(form) > BRAND_CHARACTERS:
        return True
    first = max(start - 4, 0)
    words = tagged(text[first : end + 4])
    edges = list(accumulate((len(word) for word, _ in words), initial=first))
    is_everyday = any(word == form and not tag.startswith(_NAME_TAGS) for word, tag in words)
    return start in edges and end in edges and not is_everyday
