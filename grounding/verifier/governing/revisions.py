"""Applies to a statute the decisions that amend it, unless its text has their changes already."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from core.folding import fold
from grounding.verifier.governing.changes import Change, ChangeKind, following_from
from grounding.verifier.governing.dating import effective_date
from grounding.verifier.governing.editions import letters, overtaken
from grounding.verifier.governing.links import law_name
from grounding.verifier.governing.numbering import ARTICLE_LEVELS, Numbering, article_numbers
from grounding.verifier.governing.orders import Order, read_orders
from grounding.verifier.governing.phrasing import phrasing, says
from grounding.verifier.governing.sentences import Sentence, Span, Steps
from grounding.verifier.governing.source import Source
from grounding.verifier.governing.swaps import swaps
from grounding.verifier.language.references import Reference, Step, steps
from grounding.verifier.thresholds import SHORTEST_TELLING_WORDING


def revise(law: Source, decisions: Sequence[Source]) -> list[Change]:
    """Every change, oldest first. New wording is given the address that it has in the law."""
    numbering = Numbering(law)
    later = sorted((_Decision(each, law, numbering) for each in decisions), key=lambda each: each.adopted)
    made = max((at + 1 for at, each in enumerate(later) if each.is_made()), default=0)
    changes = [change for each in later[:made] for change in each.overtaken()]
    for decision in later[made:]:
        changes += following_from(changes, list(decision.changes()), decision.effective)
        numbering.close(decision.source)
    return changes


class _Decision:
    """What one decision says of one law."""

    def __init__(self, source: Source, law: Source, numbering: Numbering) -> None:
        self.source, self.law, self.numbering, self.text = source, law, numbering, source.reading.text
        self.effective = effective_date([fold(line).text for line in self.text.splitlines()[::-1] if "“" not in line])
        self.adopted = source.profile.adopted or self.effective
        self.effective = self.effective or self.adopted
        self.is_repeal = False
        self.orders = list(self._own_orders())
        for sentence in source.sentences:
            sentence.address = (), ()  # or its 一、 would pass for the law's 第一条

    def _own_orders(self) -> Iterator[tuple[Order, list[Reference]]]:
        """Each with the provisions that it acts on, which an earlier clause may have named."""
        own = law_name(self.law.profile.title or self.law.name)
        revised = set(map(law_name, self.source.profile.revises))
        is_own, is_repealing, named = True, False, list[Reference]()
        for order in read_orders(self.text):
            is_title = says("revising_title", order.text)
            if says("order_acts", order.text):
                # Under such a heading, a bare list of titles is a list of what is repealed.
                is_repealing = says("order_repeals", order.text) and not says("order_alters", order.text)
            if titles := revised.intersection(map(law_name, order.titles)):
                is_own = own in titles
                is_whole = is_repealing and not (order.named or order.quotations or is_title)
                self.is_repeal |= is_own and is_whole
            if order.named or order.titles or says("starts_afresh", order.text):
                named = _resolved(order.named, named)
            if is_own and says("order_acts", order.text) and not is_title:
                yield order, named

    @cached_property
    def _law_letters(self) -> str:
        return letters(self.law.reading.text)

    def is_made(self) -> bool:
        """Whether the law's text is as late as the decision, or has most of its new wording."""
        if self.adopted and self.law.profile.adopted >= self.adopted:
            return True
        signs = []
        for order, named in self.orders:
            *old, new = [letters(self.text[slice(*each)]) for each in order.quotations] or [""]
            there = letters("".join(each.written for each in self.numbering.at(named))) if named else self._law_letters
            if old:
                signs.append(new in there and old[0] not in there.replace(new, "|"))
            elif len(new) >= SHORTEST_TELLING_WORDING and not says("order_deletes", order.text):
                signs.append(new in self._law_letters)
        return 2 * sum(signs) > len(signs)

    def overtaken(self) -> Iterator[Change]:
        """Wording that the later text of the law lacks has been changed again since."""
        for order, _ in self.orders:
            for start, end in order.quotations[-1:] if not says("order_deletes", order.text) else ():
                for sentence in self.source.overlapping(start, end):
                    words = self.text[max(start, sentence.start) : min(end, sentence.end)]
                    if letters(words) not in self._law_letters:
                        yield from overtaken(self.law, sentence)

    def changes(self) -> Iterator[Change]:
        if self.is_repeal:
            yield from _whole("deleted", self.source.sentences[0], self.numbering.sentences)
            return
        for order, named in self.orders:
            by = next(self.source.overlapping(order.start, len(self.text)), None)
            if by and not (says("order_renames", order.text) or says("order_announces", order.text)):
                self._move(order, named)
                yield from self._effects(order, by, named)

    def _move(self, order: Order, named: list[Reference]) -> None:
        numbers = article_numbers(order.placed)
        for number in numbers:
            self.numbering.add(number)
        if numbers and not order.quotations and not says("order_adds", order.text):
            for at, old in enumerate(article_numbers(named)):
                self.numbering.move(old, numbers[min(at, len(numbers) - 1)])

    def _effects(self, order: Order, by: Sentence, named: list[Reference]) -> list[Change]:
        replaces, deletes, adds = (says(f"order_{act}", order.text) for act in ("replaces", "deletes", "adds"))
        targets = self.numbering.at(named)
        if len(order.quotations) > 1 or (order.quotations and deletes and not (replaces or adds)):
            found = list(swaps(order, by, targets if named else self.numbering.sentences))
            for change in found:
                assert change.target
                self.numbering.join(by, change.target)
            return found or _whole("unclear", by, targets)
        if order.quotations:
            new, places = order.quotations[0], _resolved(order.placed, named) or named
            own = [] if article_numbers(order.placed) and not replaces else targets
            self._place(new, places, own[:1])
            if replaces and targets:
                kept = letters(self.text[slice(*new)])
                if lost := [each for each in targets if letters(each.written) not in kept]:
                    return _whole("replaced", by, lost, new)
            return [
                Change("added", by, new),
                *_whole("unclear", by, _qualified(own, places, self.text[slice(*new)]), new),
            ]
        if deletes:
            for number in article_numbers(named):
                self.numbering.move(number, None)
            # A text with no date may be a later one, in which another article has taken the number.
            return _whole("deleted" if self.law.profile.adopted else "unclear", by, targets)
        return [] if order.placed or adds else _whole("unclear", by, targets)

    def _place(self, new: Span, places: list[Reference], beside: list[Sentence]) -> None:
        """Gives each sentence of new wording its article, paragraph and item."""
        if not places or places[0].steps[0].level not in ARTICLE_LEVELS:
            return
        lines = [fold(line).text.lstrip('"') for line in self.text[slice(*new)].split("\n")]
        addresses = list(_addresses(lines, places[0].steps))
        for sentence in self.source.overlapping(*new):
            address = addresses[self.text.count("\n", new[0], min(sentence.end, new[1]))]
            sentence.address = (), address
            if beside:
                self.numbering.join(sentence, beside[0])
            else:
                self.numbering.add(address[0].number, [sentence])


def _whole(kind: ChangeKind, by: Sentence, targets: Sequence[Sentence], new: Span | None = None) -> list[Change]:
    return [Change(kind, by, new, each, each.span) for each in targets]


def _addresses(lines: Sequence[str], place: Steps) -> Iterator[Steps]:
    """For each line of wording that starts at `place`."""
    article, *rest = place
    items = [each for each in rest if each.level == "item"]
    paragraph = next((int(each.number) for each in rest if each.level == "paragraph" and each.number.isdigit()), 1) - 1
    for at, line in enumerate(lines):
        item = phrasing("opens_item").match(line)
        if heading := phrasing("opens_article").match(line):
            article, paragraph = steps(heading[0])[0], 0
        paragraph += not at or bool(line and not item)
        yield article, Step("paragraph", str(paragraph)), *(steps(item[0]) if item else items)


def _resolved(references: list[Reference], before: list[Reference]) -> list[Reference]:
    """第二款 and 第三项 belong to the article that was last named."""
    found: list[Reference] = []
    for reference in references:
        level, last = reference.steps[0].level, (found or before or [Reference()])[-1].steps
        above = [step for step in last if step.level not in (level, "item")] if level in ("paragraph", "item") else []
        found.append(Reference((*above, *reference.steps)))
    return found


def _qualified(article: list[Sentence], places: list[Reference], wording: str) -> list[Sentence]:
    """What an addition puts in doubt: the list that it lengthens, or the article to which it makes an exception."""
    if not (places and article):
        return []
    if places[0].steps[-1].level == "item":
        return [each for each in article if each.introduces]
    return article if says("limits_reference", fold(wording).text) else []
