"""Reads a decision that amends statutes: which laws it names, and each of its orders, such as 删去第五条."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from core.folding import fold
from grounding.verifier.governing.phrasing import phrasing, says
from grounding.verifier.language.references import Reference, Step, find_references

_WORDINGS = ("curly", "corner", "straight", "bare")


@dataclass(frozen=True, eq=False)
class Order:
    start: int
    text: str  # folded, with "" for each quotation
    quotations: Sequence[tuple[int, int]]  # the words inside each, as spans of the decision

    @cached_property
    def titles(self) -> list[str]:
        return [each.title for _, _, each in find_references(self.text) if each.title]

    @cached_property
    def named(self) -> list[Reference]:
        """The provisions that it acts on, by their numbers before the decision."""
        return self._references(is_new=False)

    @cached_property
    def placed(self) -> list[Reference]:
        """The numbers that it gives: the 第七条 of 将第五条改为第七条."""
        return self._references(is_new=True)

    def _references(self, *, is_new: bool) -> list[Reference]:
        found: list[Reference] = []
        for start, _, each in find_references(self.text):
            if each.steps and says("before_new_number", self.text[:start]) == is_new:
                found += _between(found[-1], each) if found and self.text[:start].endswith("至") else []
                found.append(each)
        return found


def _between(first: Reference, last: Reference) -> list[Reference]:
    """What 第十条至第十三条 takes in besides its ends."""
    *above, step = first.steps
    ends = step.number, last.steps[-1].number
    numbers = range(int(ends[0]) + 1, int(ends[1])) if all(map(str.isdigit, ends)) else ()
    return [Reference((*above, Step(step.level, str(number)))) for number in numbers]


def read_orders(text: str) -> Iterator[Order]:
    """A comma ends an order only once it has its verb."""
    start, quotations = 0, list[tuple[int, int]]()
    for match in phrasing("order_end").finditer(f"{text}\n"):
        if group := next((name for name in _WORDINGS if match[name] is not None), None):
            quotations.append((match.start(group), match.start(group) + len(match[group].rstrip())))
            if not (group == "bare" or match[group].endswith("。")):
                continue
        words = fold(phrasing("wording").sub('""', text[start : match.end()])).text.strip(",;。. ")
        if match["comma"] and not says("order_acts", words):
            continue
        if words:
            yield Order(match.end() - len(text[start : match.end()].lstrip()), words, quotations)
        start, quotations = match.end(), []


def revised_titles(headings: Sequence[str], text: str) -> tuple[str, ...]:
    """The laws that a document amends, if one of its folded headings shows it to be such a decision."""
    heading = next((each for each in headings if says("revising_title", each)), None)
    if heading is None:
        return ()
    own = phrasing("revised_by_title").match(heading)
    titles = [own["title"] or own["english"] + own["sort"]] if own else []
    if heading.isascii():
        titles += [fold(each).text for each in phrasing("english_statute").findall(text)]
    # A title among the grounds, as in 依据《立法法》, is not amended.
    cited = (title for order in read_orders(text) for title in order.titles if not re.match("[根依]据", order.text))
    return tuple(dict.fromkeys([*titles, *cited]))
