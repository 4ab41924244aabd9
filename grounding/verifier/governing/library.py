"""A corpus's documents, known by their profiles and grouped into matters. Text is loaded only when it is needed."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from core.folding import fold
from grounding.verifier.governing.links import Link, find_links
from grounding.verifier.governing.names import Mention, Names, core_name, place_of
from grounding.verifier.governing.phrasing import phrasing
from grounding.verifier.governing.profile import Profile
from grounding.verifier.governing.source import Source, search_terms
from grounding.verifier.thresholds import HOUSE_CONTRACTS


@dataclass(eq=False, slots=True)
class Matter:
    """A document with its amendments."""

    key: str
    profile: Profile
    place: int  # in the library
    amendments: list[str] = field(default_factory=list)
    doubtful: set[str] = field(default_factory=set)  # the amendments that may belong to another matter

    @property
    def keys(self) -> list[str]:
        return [self.key, *self.amendments]

    @property
    def is_general(self) -> bool:
        """A law or a policy, which may bear on any question."""
        return self.profile.kind in ("law", "other")


class Library:
    def __init__(
        self, profiles: Mapping[str, Profile], load: Callable[[str], Source], links: Mapping[str, Link]
    ) -> None:
        self.profiles, self.load, self.links = profiles, load, links
        self.matters = _matters(profiles, links)
        self.general = [matter for matter in self.matters.values() if matter.is_general]
        self.particular = {key for key, matter in self.matters.items() if not matter.is_general}
        self.matters_of: dict[str, list[str]] = defaultdict(list)
        self.by_family: dict[str, set[str]] = defaultdict(set)
        self.by_title: dict[str, set[str]] = defaultdict(set)
        self.by_subject: dict[str, set[str]] = defaultdict(set)
        self._names = Names()
        for matter in self.matters.values():
            self._add(matter)

    @classmethod
    def of(cls, sources: Iterable[Source]) -> "Library":
        by_key = {source.key: source for source in sources}
        profiles = {key: source.profile for key, source in by_key.items()}
        stated = {key: source.amends for key, source in by_key.items() if source.amends is not None}
        return cls(profiles, by_key.__getitem__, find_links(profiles, stated))

    def within(self, keys: Collection[str]) -> "Library":
        """The part that holds these documents, with the rest of their matters."""
        matters = {self.matters[matter] for key in keys for matter in self.matters_of.get(key, ())}
        kept = {key: self.profiles[key] for matter in in_order(matters) for key in matter.keys}
        return Library(kept, self.load, {key: self.links[key] for key in kept if key in self.links})

    def mentions(self, folded: str) -> list[Mention]:
        """Their `keys` are those of matters."""
        return self._names.find(folded)

    def holders(self, party: str) -> set[str]:
        return self._names.parties.get(party, set())

    @cached_property
    def house(self) -> str:
        """The one party that is in most of the contracts: the company whose library this is."""
        least = max(HOUSE_CONTRACTS, len(self.particular) // 2 + 1)
        names = [
            name for name, matters in self._names.parties.items() if len(matters) >= least and core_name(name) != name
        ]
        return names[0] if len(names) == 1 else ""

    def _add(self, matter: Matter) -> None:
        for key in matter.keys:
            self.matters_of[key].append(matter.key)
            if not matter.is_general:
                self._names.add(matter.key, self.profiles[key])
        if matter.is_general:
            return
        profile = matter.profile
        self.by_family[profile.family].add(matter.key)
        for term in title_terms(profile.title):
            self.by_title[term].add(matter.key)
        places = [place_of(name) for name in profile.parties if not name.isascii()]
        for term in title_terms(profile.name) | subject_terms("|".join([profile.subject, *places])):
            self.by_subject[term].add(matter.key)


def in_order(matters: Iterable[Matter]) -> list[Matter]:
    return sorted(matters, key=lambda matter: matter.place)


def title_terms(title: str) -> set[str]:
    return subject_terms(phrasing("idle_title").sub("|", fold(title).text))


def subject_terms(folded: str) -> set[str]:
    """A number counts only as part of an address or a model: 12层 is not 12天."""
    return {term for term in search_terms(folded) if not term[0].isdigit()} | {
        *phrasing("numbered_place").findall(folded)
    }


def _matters(profiles: Mapping[str, Profile], links: Mapping[str, Link]) -> dict[str, Matter]:
    roots = {key: _roots(key, profiles, links) for key in profiles}
    matters = {key: Matter(key, profiles[key], place) for place, key in enumerate(profiles) if key in roots[key]}
    for key in profiles:
        for root in roots[key] - {key}:
            matters[root].amendments.append(key)
            if not links[key].is_sure:
                matters[root].doubtful.add(key)
    return matters


def _roots(key: str, profiles: Mapping[str, Profile], links: Mapping[str, Link]) -> set[str]:
    """What a document amends in the end, through other amendments; itself, if that is nothing."""
    seen, waiting, roots = {key}, [key], set()
    while waiting:
        current = waiting.pop()
        amended = {each for each in links[current].amended if each in profiles} if current in links else set()
        roots |= set() if amended else {current}
        waiting += amended - seen
        seen |= amended
    return roots or {key}
