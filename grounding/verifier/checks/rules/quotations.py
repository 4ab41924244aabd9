"""A quotation must be in the source, word for word, and its cuts must leave the meaning whole."""

import re
from collections.abc import Iterator
from itertools import chain, pairwise
from typing import NamedTuple

from core.bilingual import Bilingual
from grounding.verifier.answer.claims import Span
from grounding.verifier.checks.comparison import Comparison
from grounding.verifier.checks.evidence import parsed_texts_of
from grounding.verifier.checks.quotation_search import Place, pieces
from grounding.verifier.checks.rules.conditions import dropped
from grounding.verifier.checks.word_presence import Spot, best_presence
from grounding.verifier.governing.sentences import Sentence
from grounding.verifier.language.lexicon import RESTRICTIVE
from grounding.verifier.language.qualifiers import Qualifier
from grounding.verifier.language.tokens import Token
from grounding.verifier.language.wordlists import pattern
from grounding.verifier.thresholds import (
    CONDITION_CLAUSES,
    EXCEPTION_CLAUSES,
    MOST_OF_IT,
    QUOTED_NEGATION_REACH,
    QUOTED_PHRASE_TOKENS,
    QUOTED_TERM_TOKENS,
)
from grounding.verifier.verdict import Finding

_NOT_FOUND = Bilingual(
    "原文中找不到引文{words}。最接近的是：“{passage}”",
    'The quotation {words} is not in the source. The closest is: "{passage}"',
)
_NOWHERE = Bilingual("原文中找不到引文{words}。", "The quotation {words} is not in the source.")
_CUT = Bilingual(
    "引文{words}略去了“{stated}”，意思因此改变：“{passage}”",
    'The quotation {words} leaves out "{stated}", which changes its meaning: "{passage}"',
)
_NEEDS_ALL = pattern("needs_all")
_ITEM = re.compile(r"; ?(?:or )?\(\w{1,4}\) ?$")


class Cut(NamedTuple):
    spot: Spot
    words: str


def check(c: Comparison) -> Iterator[Finding]:
    for span, places in c.quotations.items():
        if places:
            c.signal("quoted", 1)
            yield from check_cuts(c, span, places)
        elif "".join(pieces(c.answer[slice(*span)])) not in "".join(pieces(c.question.raw)):
            yield c.finding("quotation", span, _NOT_FOUND if c.evidence.core else _NOWHERE)


def check_cuts(c: Comparison, span: Span, places: list[Place], *, is_shown: bool = True) -> Iterator[Finding]:
    """Finds a cut that changes a quotation's meaning. If several places have its words, those in the evidence count.

    A quotation that `is_shown` to the reader must also keep the conditions around it.
    """
    own = [place for place in places if not set(place.sentences).isdisjoint(c.evidence.whole)] or places
    cuts = [_ellipsis(place) or _opening(c, place) or (_surrounding(c, place) if is_shown else None) for place in own]
    if all(cuts) and (cut := cuts[0]):
        yield c.finding("cut_quotation", span, _CUT, cut.spot, stated=cut.words)


def _ellipsis(place: Place) -> Cut | None:
    for before, after in pairwise(place.spans):
        gap, resumed = place.between(before[1], after[0]), place.between(*after)
        if gap and resumed and (spot := _lost_in_gap(gap, resumed)):
            return Cut(spot, place.source.reading.text[before[1] : after[0]].strip())
    return None


def _lost_in_gap(gap: list[Spot], resumed: list[Spot]) -> Spot | None:
    omitted = {spot.token for spot in gap}
    first = next((spot for spot in resumed if spot.token.is_content), resumed[0])
    for ruler in (first.token.negator, first.token.force):
        if ruler and ruler in omitted and (ruler.negates or ruler.key == "may"):
            return Spot(first.sentence, ruler)
    if _skips_a_parallel(gap, resumed[0]):
        return None
    if gap[0].sentence is not resumed[0].sentence:
        return gap[0]
    lost = [
        each
        for each in first.sentence.qualifiers
        if len(omitted.intersection(each.tokens)) > MOST_OF_IT * len(each.tokens)
    ]
    limits = (
        spot for spot in gap if spot.token.negates or spot.token.kind in ("condition", "limiting", "bound", "limit")
    )
    narrowing = (spot for spot in gap if spot.token.key in RESTRICTIVE)
    return next(chain(limits, narrowing), Spot(first.sentence, lost[0].tokens[0]) if lost else None)


def _skips_a_parallel(gap: list[Spot], resumed: Spot) -> bool:
    """Whether the ellipsis passes over whole items of a list, or over a clause that stands beside the next."""
    if any(spot.token.key in ("unless", "but") for spot in gap):
        return False
    opens = resumed.token is resumed.parsed.tokens[0] or _ITEM.search(resumed.parsed.text[: resumed.token.start])
    if not opens:
        return gap[-1].token.text == "也" or "or" in (gap[-1].token.key, resumed.token.key)
    if any(_NEEDS_ALL.search(parsed.text) for parsed in parsed_texts_of([resumed.sentence])):
        return False
    start = gap[0]
    is_whole = start.token is start.parsed.tokens[0] or (start.token is start.clause[0] and start.sentence.runs_on)
    return is_whole or resumed.sentence.lead_in is not None


def _opening(c: Comparison, place: Place) -> Cut | None:
    """A quotation that starts just after a negation, or inside a condition after the figure that limits it."""
    quoted = place.between(*place.spans[0])
    first = next((spot for spot in quoted if spot.token.is_content or spot.token.negates), None)
    if first is None or first.token.negates:
        return None
    negator = first.token.negator
    is_kept = any(token.negates for parsed in (c.claim, *c.siblings) for token in parsed.tokens)
    if (
        negator
        and not is_kept
        and not c.is_bare
        and (first.token.place - negator.place <= QUOTED_NEGATION_REACH or len(quoted) > QUOTED_TERM_TOKENS)
    ):
        return Cut(Spot(first.sentence, negator), first.parsed.written(negator))
    figures = [token for token in first.parsed.before(first.token) if token.value and best_presence(token, c.told) < 1]
    if figures and any(first.token in each.tokens for each in first.sentence.qualifiers):
        return Cut(Spot(first.sentence, figures[0]), first.parsed.written(first.clause[0], figures[0]))
    return None


def _surrounding(c: Comparison, place: Place) -> Cut | None:
    """A condition before the quotation, or an exception beside it, that the rest of the answer leaves out too."""
    inside = {spot.token for spot in place.spots}
    suffices = any(token.text in ("即可", "便可", "就能") for token in c.claim.tokens)
    makes_exception = any(each.keys & {"unless", "only", "if", "but", "not"} for each in c.told)
    for sentence in (
        dict.fromkeys([*place.sentences, *c.evidence.provisos]) if len(inside) > QUOTED_PHRASE_TOKENS else ()
    ):
        lost = [*dropped(c, sentence), *(each for each in sentence.qualifiers if each.excepts and not makes_exception)]
        quoted = [token for token in sentence.parsed.tokens if token in inside]
        for qualifier in lost:
            if inside.isdisjoint(qualifier.tokens) and (suffices or _governs(qualifier, sentence, quoted)):
                return Cut(Spot(sentence, qualifier.tokens[0]), qualifier.written)
    return None


def _governs(qualifier: Qualifier, sentence: Sentence, quoted: list[Token]) -> bool:
    """A condition governs the outcome after it; an exception, the clause beside it."""
    if not quoted:
        return True
    within = [each for each in sentence.qualifiers if quoted[-1] in each.tokens]
    if qualifier.is_exception:
        return (
            not any(each.is_exception for each in within)
            and qualifier.tokens[0].clause - quoted[-1].clause < EXCEPTION_CLAUSES
        )
    is_outcome = any(token.kind == "force" for token in quoted) or quoted[-1] is sentence.parsed.tokens[-1]
    return is_outcome and not within and quoted[0].clause - qualifier.tokens[-1].clause < CONDITION_CLAUSES
