"""Links each amendment to what it amends."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from core.folding import fold
from grounding.verifier.governing.dating import dates_in
from grounding.verifier.governing.names import code_of, core_name
from grounding.verifier.governing.phrasing import phrasing, says
from grounding.verifier.governing.profile import Profile
from grounding.verifier.governing.source import search_terms, short_title
from grounding.verifier.thresholds import (
    LEAST_OF_EDITION,
    LINK_BY_DATE,
    LINK_BY_KIND,
    LINK_BY_NUMBER,
    LINK_BY_PARTY,
    LINK_BY_TITLE,
    SHORT_CODE,
    SUBJECT_WORDS_A_POINT,
)

_AMENDABLE = ("contract", "other")


@dataclass(frozen=True, slots=True)
class Link:
    amended: tuple[str, ...]
    is_sure: bool = True  # not so where it fits several different documents equally


def find_links(profiles: Mapping[str, Profile], stated: Mapping[str, tuple[str, ...]]) -> dict[str, Link]:
    """A link for each amendment. What a sender or an admin has `stated` overrides what the text says."""
    amendable = {key: each for key, each in profiles.items() if each.kind in _AMENDABLE and not stated.get(key)}
    index: dict[object, list[str]] = defaultdict(list)
    for key, profile in amendable.items():
        for handle in (*(_parties(profile) or [None]), code_of(profile.number)):
            index[handle].append(key)
    links = {key: Link(tuple(amended)) for key, amended in stated.items() if key in profiles}
    for key, profile in profiles.items():
        if profile.kind == "amendment" and key not in links:
            near = _near(profile, index)
            links[key] = amended_by(profile, {each: amendable[each] for each in near} if near else amendable)
        elif profile.revises and key not in links and (link := amended_by(profile, profiles)).amended:
            links[key] = link
    return dict(_editions(profiles)) | links


def _editions(profiles: Mapping[str, Profile]) -> Iterator[tuple[str, Link]]:
    """An earlier edition of a law belongs with the latest, which says what of it still holds."""
    texts: dict[str, list[str]] = defaultdict(list)
    for key, profile in profiles.items():
        if profile.adopted and not profile.revises:
            texts[law_name(profile.title)].append(key)
    for keys in texts.values():
        latest = max(keys, key=lambda key: (profiles[key].adopted, profiles[key].characters))
        yield from ((key, Link((latest,))) for key in keys if is_earlier_edition(profiles[key], profiles[latest]))


def is_earlier_edition(earlier: Profile, law: Profile) -> bool:
    is_whole = law.characters >= LEAST_OF_EDITION * earlier.characters
    is_same = bool(law.title) and law_name(earlier.title) == law_name(law.title) and not earlier.revises
    return "" < earlier.adopted < law.adopted and is_same and is_whole and not says("draft", law.title)


def law_name(title: str) -> str:
    """One form for a law's title, whatever edition it is of."""
    return phrasing("edition").sub("", short_title(title))


def _near(amendment: Profile, index: Mapping[object, list[str]]) -> list[str]:
    """The documents with its rarest party, with a number that it cites, or with no parties."""
    by_party = min(filter(None, map(index.get, _parties(amendment))), key=len, default=[])
    by_number = [key for code in _codes(amendment) for key in index.get(code, ())]
    return [*by_party, *by_number, *index.get(None, ())] if by_party or by_number else []


def amended_by(amendment: Profile, candidates: Mapping[str, Profile]) -> Link:
    if amendment.revises:
        # Every text of the law is linked. Which of them lack the change is for their wording to show.
        names = set(map(law_name, amendment.revises))
        laws = {key: each for key, each in candidates.items() if each.kind in ("law", "other") and not each.revises}
        return Link(tuple(key for key, each in laws.items() if law_name(each.title or each.name) in names))
    recital = _Recital(amendment)
    fits = {key: recital.fit(each) for key, each in candidates.items() if each.kind in _AMENDABLE}
    best = max(fits.values(), default=0)
    amended = tuple(key for key, fit in fits.items() if fit == best > 0)
    # Two copies of one contract are both amended, beyond doubt.
    return Link(amended, len({candidates[key].number or candidates[key].figures for key in amended}) < 2)


def _parties(profile: Profile) -> set[str]:
    return set(map(core_name, profile.parties))


def _codes(amendment: Profile) -> set[tuple[str, ...]]:
    """The numbers in its opening, and their beginnings: 2024-017-B1 amends 2024-017."""
    codes = map(code_of, (amendment.number, *phrasing("code").findall(amendment.recital)))
    return {code[:end] for code in codes for end in range(1, len(code) + 1) if len("".join(code[:end])) > SHORT_CODE}


class _Recital:
    """What an amendment's opening says of the document that it amends."""

    def __init__(self, amendment: Profile) -> None:
        self.text = f"{fold(amendment.title).text};{amendment.recital}"
        self.signed = amendment.signed
        self.parties = _parties(amendment)
        self.codes = _codes(amendment)
        self.days = {each.day for each in dates_in(self.text)}
        self.terms = search_terms(fold(f"{self.text};{amendment.subject};{amendment.name}").text)
        cited = (code_of(found[found.lastgroup or 0]) for found in phrasing("cited_number").finditer(self.text))
        self.cites_a_number = any(
            code != code_of(amendment.number) and len("".join(code)) > SHORT_CODE for code in cited
        )
        titles = (
            each for each in phrasing("cited_title").findall(self.text) if not phrasing("amendment_title").match(each)
        )
        self.families = {family for title in titles for family in phrasing("family").findall(title)}

    def fit(self, contract: Profile) -> float:
        """Zero where it cannot be the one. A number outweighs a date, a date a title, and a title the parties."""
        parties, title = _parties(contract), fold(contract.title).text
        shared = len(parties & self.parties)
        if code_of(contract.number) in self.codes and (shared or not (parties and self.parties)):
            return LINK_BY_NUMBER
        is_titled = bool(title) and title.removesuffix("书") in self.text
        if (
            shared < min(2, len(parties), len(self.parties))
            or (contract.number and self.cites_a_number)
            or (self.families and contract.family and contract.family not in self.text)
            or (contract.kind == "other" and not is_titled and not contract.signed and len(title) > 0)
            or (self.signed and contract.signed > self.signed and self.signed not in self.days)
        ):
            return 0
        subject = len(search_terms(fold(f"{contract.subject};{contract.name}").text) & self.terms)
        is_akin = bool(contract.family) and contract.family in self.text
        return (
            1
            + LINK_BY_DATE * (contract.signed in self.days)
            + LINK_BY_TITLE * is_titled
            + LINK_BY_KIND * is_akin
            + LINK_BY_PARTY * shared
            + subject / SUBJECT_WORDS_A_POINT
        )
