"""A statute's articles, by the numbers that they bear from one amending decision to the next."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count

from grounding.verifier.governing.addresses import is_at
from grounding.verifier.governing.phrasing import says
from grounding.verifier.governing.sentences import Sentence
from grounding.verifier.governing.source import Source
from grounding.verifier.language.references import Reference, Step

ARTICLE_LEVELS = ("article", "")


def article_numbers(references: Sequence[Reference]) -> list[str]:
    """Of the references that are to whole articles."""
    return [
        each.steps[0].number for each in references if len(each.steps) == 1 and each.steps[0].level in ARTICLE_LEVELS
    ]


class Numbering:
    """All of one decision's orders use the numbers from before it, so what they do waits until `close`."""

    def __init__(self, law: Source) -> None:
        self._articles: dict[str, list[Sentence]] = defaultdict(list)
        for sentence in law.sentences:
            if sentence.address[1] and not sentence.is_heading:
                self._articles[sentence.address[1][0].number].append(sentence)
        self._joined: list[tuple[Sentence, Sentence]] = []
        self._added: dict[str, list[Sentence]] = {}
        self._moved: dict[str, str | None] = {}

    @property
    def sentences(self) -> list[Sentence]:
        return list(dict.fromkeys(each for own in self._articles.values() for each in own))

    def at(self, references: Sequence[Reference]) -> list[Sentence]:
        return list(dict.fromkeys(each for reference in references for each in self._at(reference)))

    def _at(self, reference: Reference) -> list[Sentence]:
        first, *rest = reference.steps
        if first.level not in ARTICLE_LEVELS:
            is_whole_place = first.level not in ("paragraph", "item")
            return [each for each in self.sentences if is_whole_place and is_at(each, reference)]
        own = self._articles.get(first.number, [])
        return [each for each in own if is_at(each, Reference((*each.address[1][:1], *rest)))] or own

    def join(self, sentence: Sentence, to: Sentence) -> None:
        """New wording goes wherever the old goes."""
        self._joined.append((sentence, to))

    def add(self, number: str, sentences: Sequence[Sentence] = ()) -> None:
        self._added.setdefault(number, []).extend(sentences)

    def move(self, old: str, new: str | None) -> None:
        """With no new number, the article is gone."""
        self._moved[old] = new

    def close(self, decision: Source) -> None:
        """The articles that it did not place fill the numbers left, unless it keeps them, as a 修正案 does."""
        last = max(map(int, filter(str.isdigit, self._articles)), default=0)
        staying = [number for number in map(str, range(1, last + 1)) if number not in self._moved]
        is_closed_up = says("renumbers", decision.tight.text) or not self._added.keys().isdisjoint(staying)
        free = (number for number in map(str, count(1)) if number not in self._added)
        numbers = (dict(zip(staying, free, strict=False)) if is_closed_up else {}) | self._moved
        articles = defaultdict(list, self._added)
        for old, own in self._articles.items():
            if new := numbers.get(old, old):
                articles[new] += [*own, *(sentence for sentence, to in self._joined if to in own)]
        for number, own in articles.items():
            for sentence in own:
                _renumber(sentence, number, decision)
        self._articles, self._joined, self._added, self._moved = articles, [], {}, {}


def _renumber(sentence: Sentence, number: str, decision: Source) -> None:
    """Earlier text keeps its address, since its own references to other articles are still by the old numbers."""
    divisions, provision = sentence.address
    if sentence.source is decision:
        sentence.address = divisions, (Step("article", number), *provision[1:])
    elif provision[0].number == number:
        sentence.moved = None
    elif not sentence.moved or sentence.moved[0] != number:
        sentence.moved = number, decision
