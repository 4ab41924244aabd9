"""Which matters a question is about."""

from collections import Counter
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass

from core.folding import fold
from grounding.verifier.governing.library import Library, Matter, subject_terms
from grounding.verifier.governing.names import Mention
from grounding.verifier.governing.phrasing import labels, phrasing
from grounding.verifier.governing.source import short_title
from grounding.verifier.thresholds import FEW_MATTERS, SUBJECT_TERMS


@dataclass(frozen=True)
class Selection:
    groups: tuple[Set[str], ...] = ()  # for each matter that is named, the keys of all that fit
    is_by_name: bool = False  # by a party or a number, and not just by a title or a subject
    laws: tuple[Matter, ...] = ()
    strangers: tuple[str, ...] = ()  # parties and numbers that no document has

    def fits(self, key: str) -> bool:
        return any(key in group for group in self.groups)


def select(library: Library, text: str) -> Selection:
    folded = fold(text).text
    laws = named_laws(library, folded)
    mentions = library.mentions(folded)
    strangers = tuple(each.text for each in mentions if not each.keys and each.is_sure)
    groups = _groups(library, [each for each in mentions if each.keys])
    is_by_name = any(len(group) < len(library.particular) or len(group) == 1 for group in groups)
    for words in (*(short_title(law.profile.title) for law in laws), *(each.text for each in mentions if each.is_sure)):
        folded = folded.replace(words, "|")
    if is_by_name:
        groups = [part for group in groups for part in _described(library, folded, group) or [group]]
    else:
        groups = _described(library, folded, library.particular) or groups
    return Selection(tuple(groups), is_by_name, tuple(laws), strangers)


def named_laws(library: Library, folded: str) -> list[Matter]:
    english = labels("laws", folded)
    titles = {matter: short_title(matter.profile.title) for matter in library.general if matter.profile.kind == "law"}
    return [matter for matter, title in titles.items() if title and (title in folded or title in english)]


def _groups(library: Library, mentions: Sequence[Mention]) -> list[Set[str]]:
    """Two parties to one contract name it together. Two that share none name a matter each."""
    is_plain = any(each.is_sure and len(each.keys) < len(library.particular) for each in mentions)
    groups: list[Set[str]] = []
    for mention in sorted(mentions, key=lambda each: len(each.keys)):
        keys = _with_mentioning(library, mention)
        if any(group & keys for group in groups):
            groups = [group & keys or group for group in groups]
        elif mention.is_sure or not is_plain:
            groups.append(keys)
    return groups


def _with_mentioning(library: Library, mention: Mention) -> Set[str]:
    """A guarantor, say, is named in a contract without being among its parties."""
    if len(library.particular) > FEW_MATTERS:
        return mention.keys
    others = [key for key in library.particular - mention.keys if not _is_look_alike(library, key, mention.keys)]
    return {*mention.keys, *(key for key in others if _has_all(library, key, {mention.text}))}


def _described(library: Library, folded: str, among: Set[str]) -> list[Set[str]]:
    """The matters that the text describes by title, subject or year, if it tells any from the rest."""
    if len(among) < 2:
        return []
    terms = subject_terms(folded)
    by_title = {term: keys for term in terms if (keys := library.by_title.get(term, set()) & among)}
    by_subject = {
        term: keys for term in terms if 0 < len(keys := library.by_subject.get(term, set()) & among) <= FEW_MATTERS
    }
    groups = [_by_subject(library, group, by_subject) for group in _by_title(by_title) or [among]]
    groups = [_by_year(library, folded, group) for group in groups]
    if groups == [among]:
        return [among] if by_title else []
    if by_title or among is not library.particular or _is_distinct(library, by_subject, groups[0]):
        return [_with_others(library, group, among, by_title | by_subject) for group in groups]
    # A word or two of a subject tell a contract from its look-alikes, and from no others.
    alike = {key for each in groups[0] for key in library.by_family[library.matters[each].profile.family]}
    return [groups[0] | (among - alike)] if alike - groups[0] else []


def _is_distinct(library: Library, holders: Mapping[str, Set[str]], group: Set[str]) -> bool:
    own = {term: keys for term, keys in holders.items() if keys & group}
    return len(own) >= SUBJECT_TERMS or any(_is_proper(library, term, keys) for term, keys in own.items())


def _by_title(holders: Mapping[str, Set[str]]) -> list[Set[str]]:
    """仓库 and 租赁 name one lease; 仓库 and 办公楼, two."""
    groups: list[Set[str]] = []
    for keys in sorted(holders.values(), key=lambda keys: (len(keys), min(keys))):
        is_new = not any(group & keys for group in groups)
        groups = [*groups, keys] if is_new else [group & keys or group for group in groups]
    return groups


def _by_subject(library: Library, group: Set[str], holders: Mapping[str, Set[str]]) -> Set[str]:
    """A word that the others use too, though not for their subject, tells nothing."""
    readable = group if len(group) <= FEW_MATTERS else set()
    telling = [
        keys for term, keys in holders.items() if not any(_has_all(library, key, {term}) for key in readable - keys)
    ]
    counts = Counter(key for keys in telling for key in keys & group)
    return {key for key, count in counts.items() if count == max(counts.values())} or group


def _by_year(library: Library, folded: str, group: Set[str]) -> Set[str]:
    years = tuple(phrasing("signed_in").findall(folded))
    return (years and {key for key in group if library.matters[key].profile.signed.startswith(years)}) or group


def _is_proper(library: Library, term: str, keys: Set[str]) -> bool:
    """An English word that only one matter has, such as the name of a product or a street."""
    if not (
        term.isascii()
        and term.isalpha()
        and len(term) > 3
        and len(keys) == 1
        and len(library.particular) <= FEW_MATTERS
    ):
        return False
    text = library.load(min(keys)).reading.text
    return term.capitalize() in text.replace(term.upper(), term.capitalize()) and f" {term}" not in text


def _with_others(library: Library, group: Set[str], among: Set[str], holders: Mapping[str, Set[str]]) -> Set[str]:
    """A word of one contract's title does not rule out another sort of contract that uses the word too."""
    if len(among) > FEW_MATTERS:
        return group
    words = {term for term, keys in holders.items() if keys & group}
    others = [key for key in among - group if not _is_look_alike(library, key, group)]
    return {*group, *(key for key in others if _has_all(library, key, words))}


def _is_look_alike(library: Library, key: str, group: Set[str]) -> bool:
    family = library.matters[key].profile.family
    return bool(family) and not library.by_family[family].isdisjoint(group)


def _has_all(library: Library, key: str, words: Set[str]) -> bool:
    texts = [library.load(each).tight.text for each in library.matters[key].keys]
    return bool(words) and all(any(word.replace(" ", "") in text for text in texts) for word in words)
