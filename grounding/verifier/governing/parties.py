"""Who is who in one document: 甲方, 出租人, the company's full name and its short forms are one party."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from core.folding import fold
from grounding.verifier.governing.phrasing import phrasing
from grounding.verifier.language.lexicon import meaning, stem
from grounding.verifier.language.segmentation import opening_place, tagged
from grounding.verifier.language.tokens import Token
from grounding.verifier.language.wordlists import any_of, groups, load, pattern, phrases
from ingestion.reading.types import Definition

_LISTS = load("parties")
_LEGAL_FORM = re.compile(rf"(?:,? ?(?<![a-z]){any_of(phrases(_LISTS['legal_forms']))}\.?)+$")
ORGANISATION = re.compile(any_of(phrases(_LISTS["organisations"])))
_ORGANISATION_END = re.compile(f"{ORGANISATION.pattern}$")
_ZONE = re.compile(any_of(phrases(_LISTS["zones"])))
_MOST_PARTIES = 40
_SAMPLED = 20_000


@dataclass(frozen=True, slots=True)
class Party:
    key: str
    names: tuple[str, ...]  # as the document writes them


class Parties:
    def __init__(self, definitions: Sequence[Definition], written: str, text: str) -> None:
        self.by_key: dict[str, Party] = {}
        self._keys: dict[str, str] = {}
        self._forms: list[tuple[re.Pattern[str], str]] = []
        for definition in [each for each in definitions if each.is_party][:_MOST_PARTIES]:
            self._add(definition.names, text)
        if not self.by_key:
            for name in _actors(written)[:_MOST_PARTIES]:
                self._add([name], text)
        for role, *words in groups(_LISTS["everyday"]):
            if role in text:
                for word in words:
                    self._keys.setdefault(word, self._keys.get(role, role))
        self._add_kinds()

    def __bool__(self) -> bool:
        return bool(self._keys)

    def _add(self, names: Sequence[str], text: str) -> None:
        folded = [fold(name).text for name in names]
        keys = [known.key if (known := meaning(name)) and known.kind == "party" else name for name in folded]
        shared = [key for key in keys if key in self._keys]
        # Two guarantors share a role and stay two parties; two definitions that share a proper name are one.
        key = next((key for key in keys if key not in shared), keys[0])
        if same := [each for each in shared if each == keys[0] or not meaning(each)]:
            key = self._keys[same[0]]
        self.by_key[key] = Party(key, (*(self.by_key[key].names if key in self.by_key else ()), *names))
        for name, name_key in zip(folded, keys, strict=True):
            self._keys.setdefault(name_key, key)
            if not (known := meaning(name)) or known.kind != "party":
                self._forms.append((re.compile(_short_forms(name, text)), key))

    def _add_kinds(self) -> None:
        """Lets 银行 mean the one party that is a bank."""
        kinds: dict[str, set[str]] = {}
        for party in self.by_key.values():
            for name in party.names:
                if kind := _ORGANISATION_END.search(_LEGAL_FORM.sub("", fold(name).text)):
                    kinds.setdefault(kind[0], set()).add(party.key)
        self._keys.update({kind: keys.pop() for kind, keys in kinds.items() if len(keys) == 1})

    def find(self, text: str) -> Iterator[Token]:
        found = sorted((match.start(), -match.end(), key) for form, key in self._forms for match in form.finditer(text))
        position = 0
        for start, negated_end, key in found:
            is_shared = any(other[:2] == (start, negated_end) and other[2] != key for other in found)
            if start >= position and not is_shared:
                position = -negated_end
                yield Token("party", key, start, position, text[start:position], "name")

    def resolve(self, token: Token) -> None:
        if token.kind in ("party", "word") and (key := self._keys.get(token.key)):
            token.kind, token.key = "party", key


def _actors(text: str) -> list[str]:
    """Names such as ETON in "ETON shall pay": capitalised wherever they stand, and no ordinary words."""
    names = dict.fromkeys(match["subject"] or match["object"] for match in pattern("actor").finditer(text[:_SAMPLED]))
    is_role = {name: (known := meaning(name.lower())) and known.kind == "party" for name in names}
    return [
        name
        for name in names
        if is_role[name]
        or not (meaning(name.lower()) or re.search(rf"\b{name.lower()}\b|[a-z] [A-Z]\w+ {name}", text[:_SAMPLED]))
    ]


def _short_forms(name: str, text: str) -> str:
    """A pattern for a name and for the ways in which people shorten it."""
    core = _LEGAL_FORM.sub("", name) or name
    if name.isascii():
        first, *rest = map(re.escape, core.split(" "))
        place = ""
        if len(rest) > 1 and phrasing("english_city").fullmatch(first):
            place, first, rest = f"(?:{first} )?", rest[0], rest[1:]
        is_distinct = core != name and len(first) > 2 and not meaning(first) and stem(first) != "the"
        tail = "".join(f"(?: {word})?" if is_distinct else f" {word}" for word in rest)
        return rf"(?<![a-z])(?:{re.escape(name)}|{place}{first}{tail})(?![a-z])"
    if len(core) < 4 or (core == name and not _ORGANISATION_END.search(name)):
        return re.escape(name)
    place = opening_place(core)
    forms, form = [re.escape(name)], name[len(core) :]
    if place and (zone := _ZONE.match(core, len(place))) and zone.end() <= len(core) - 3:
        forms.append(f"(?:{re.escape(place)})?(?:{zone[0]})?{_branded(core[zone.end() :], form, text)}")
    if place and len(place) <= len(core) - 3:
        forms.append(f"(?:{re.escape(place)})?{_branded(core[len(place) :], form, text)}")
    forms.append(_branded(core, form, text))
    return "|".join(forms)


def _branded(core: str, legal_form: str, text: str) -> str:
    brand, rest = core[:2], re.escape(core[2:])
    optional = "".join(f"{re.escape(character)}?" for character in core[2:])
    # One character from further on is a word of its own: the 应 of 骏泊应, where the name is 骏泊供应链.
    optional = f"(?:(?=[{rest}]{{2}}){optional}|{re.escape(core[2])})?" if rest else ""
    # A brand that is also a word of law or of this document, such as 建设, names nobody on its own.
    is_word = len(tagged(brand)) == 1 and (
        meaning(brand)
        or tagged(brand)[0][1] == "ns"
        or text.count(brand) > text.count(core) + text.count(f"{brand}公司")
    )
    needs_more = f"(?=[{rest}]{{2}}|公司)" if is_word and rest else ""
    return f"{re.escape(brand)}{needs_more}{optional}(?:{re.escape(legal_form)}|有限公司|公司)?"
