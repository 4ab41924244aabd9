"""The part of a corpus that governs one question: the right documents, as amended."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import replace
from functools import cached_property
from itertools import islice

from core.folding import fold
from grounding.verifier.governing.amended import Amended, as_amended
from grounding.verifier.governing.changes import Change
from grounding.verifier.governing.corpus import Corpus, MemoryCorpus
from grounding.verifier.governing.dating import asked_date
from grounding.verifier.governing.library import Matter, in_order
from grounding.verifier.governing.phrasing import says
from grounding.verifier.governing.qualifying import qualifiers_of
from grounding.verifier.governing.selection import Selection, select
from grounding.verifier.governing.sentences import Sentence
from grounding.verifier.governing.source import Source
from grounding.verifier.language.tokens import Token
from grounding.verifier.thresholds import (
    AGAINST_OLD_TEXT,
    AGAINST_OTHER_MATTER,
    AGAINST_VOID_TEXT,
    FEW_MATTERS,
    FOLLOWED_HITS,
    FOR_OWN_MATTER,
    MOST_LAW_READ,
)


class GoverningText(MemoryCorpus):
    def __init__(self, corpus: Corpus, question: str, answer: str, earlier: Sequence[str] = ()) -> None:
        self.library = corpus.library
        self.question, self.answer = fold(question).text, fold(answer).text
        self.asked = self._asked(question, earlier)
        self._selections: dict[str, Selection] = {}
        self.selection = self.asked if self.asked.groups or self.asked.laws else self._told(answer)
        self.day = asked_date(self.question)
        self._amended: dict[Matter, Amended] = {}
        self._matters: dict[Source, Matter] = {}
        self.matters = self._chosen(corpus, [question, answer])
        sources = {each.key: each for matter in self.matters for each in self.amended(matter).sources}
        super().__init__(sources.values())

    @property
    def matter_sources(self) -> list[Source]:
        """The documents of the matter that is named, or of the only one there is."""
        own = [each for each in self.sources if not self.matter_of(each).is_general]
        return own if self.selection.groups or len(self.library.particular) == 1 else []

    @cached_property
    def changes(self) -> list[Change]:
        return [change for matter in self.matters for change in self.amended(matter).changes]

    @cached_property
    def asks_past(self) -> bool:
        return says("asks_past", self.question) and not says("present", self.question)

    def amended(self, matter: Matter) -> Amended:
        if matter not in self._amended:
            contract, *amendments = map(self.library.load, matter.keys)
            self._amended[matter] = as_amended(contract, amendments, sorted(matter.doubtful), self.day)
            self._matters |= dict.fromkeys(self._amended[matter].sources, matter)
        return self._amended[matter]

    def matter_of(self, source: Source) -> Matter:
        return self._matters.get(source) or self.library.matters[self.library.matters_of[source.key][0]]

    def named_in(self, text: str) -> Selection:
        if text not in self._selections:
            self._selections[text] = select(self.library, text)
        return self._selections[text]

    def changes_to(self, sentence: Sentence) -> list[Change]:
        changes = self.amended(self.matter_of(sentence.source)).changes
        return [each for each in changes if each.target and sentence in (each.target, each.target.former)]

    def are_versions(self, first: Token, second: Token) -> bool:
        """Whether two values are the same term's, before and after an amendment."""
        keys = {first.key, second.key}
        return any(keys & each.old_keys and keys & each.new_keys and len(keys) > 1 for each in self.changes)

    def flaw(self, sentence: Sentence) -> str | None:
        """Why a whole sentence is no statement in force: amended, unselected, blank or allegation."""
        if sentence.is_former or any(each.is_whole for each in self.changes_to(sentence)):
            return "amended"
        return next((void.kind for void in sentence.source.voids.get(sentence, ()) if void.is_whole), None)

    def qualifying(self, sentence: Sentence) -> list[Sentence]:
        """The exceptions, provisos and definitions that bear on a sentence."""
        sources = self.amended(self.matter_of(sentence.source)).sources
        return [each.sentence for each in qualifiers_of(sentence, sources) if not self.flaw(each.sentence)]

    def search(self, terms: Mapping[str, float], limit: int) -> list[Sentence]:
        """With old text comes what replaced it, and with amended text its old wording."""
        found = super().search(terms, limit)
        amending = [other for sentence in found[:FOLLOWED_HITS] for other in sentence.amended_by]
        amended = [each.target for each in self.changes if each.target and each.by in found[:FOLLOWED_HITS]]
        found = list(dict.fromkeys([*found, *amending, *amended]))
        return [*found, *(each.former for each in found if each.former)]

    def leaning(self, sentence: Sentence, claim: str = "") -> float:
        """How far to favour a sentence as evidence, apart from its words. 1 is a clear reason, -1 one against."""
        matter, flaw, said = self.matter_of(sentence.source), self.flaw(sentence), fold(claim).text
        leaning = 0.0
        if flaw == "amended" or (sentence.source.is_superseded and not self.amended(matter).pending):
            leaning -= 0 if self.asks_past or says("says_past", said) else AGAINST_OLD_TEXT
        elif flaw == "allegation":
            leaning -= 0 if says("says_alleged", said) else AGAINST_VOID_TEXT
        elif flaw == "unselected":
            leaning -= 0 if says("says_unselected", said) else AGAINST_VOID_TEXT
        if len(self.matters) > 1 and not matter.is_general:
            named = self.named_in(claim)
            leaning -= AGAINST_OTHER_MATTER * (bool(named.groups) and not named.fits(matter.key))
            leaning += FOR_OWN_MATTER * self.selection.is_by_name
        return leaning

    def _asked(self, question: str, earlier: Sequence[str]) -> Selection:
        """A follow-up that names no matter is about the last one that was named."""
        own = select(self.library, question)
        if own.is_by_name or own.strangers:
            return own
        turns = (select(self.library, turn) for turn in reversed(earlier))
        last = next((each for each in turns if each.groups), own)
        shared = tuple(keys for group in own.groups for other in last.groups if (keys := group & other))
        return own if own.groups and not shared else replace(last, groups=shared or last.groups, laws=own.laws)

    def _told(self, answer: str) -> Selection:
        """Where the question names nothing, the parties that the answer names say what it is about."""
        told = self.named_in(answer)
        return told if told.is_by_name else Selection()

    def _chosen(self, corpus: Corpus, statements: Sequence[str]) -> list[Matter]:
        library, selection = self.library, self.selection
        groups = selection.groups or (() if self._is_about_law() else (library.particular,))
        is_much_law = sum(each.profile.characters for each in library.general) > MOST_LAW_READ
        is_large = is_much_law or any(len(group) > FEW_MATTERS for group in groups)
        likely = (
            {key for each in corpus.shortlist(statements) for key in library.matters_of[each]} if is_large else set()
        )
        keys = {key for group in groups for key in _some(group, likely)}
        laws = [*selection.laws, *self.named_in(self.answer).laws] if is_much_law else []
        general = [each for each in library.general if not is_much_law or each.key in likely or each in laws]
        return in_order({*general, *(library.matters[key] for key in keys)})

    def _is_about_law(self) -> bool:
        return bool(self.asked.laws) and not says("own_document", self.question)


def _some(group: Set[str], likely: Set[str]) -> Set[str]:
    return group if len(group) <= FEW_MATTERS else (likely & group) or set(islice(sorted(group), 1))
