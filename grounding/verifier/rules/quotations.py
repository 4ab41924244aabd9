"""A quotation must be in the source, word for word, and its cuts must leave the meaning whole."""

import re
from collections.abc import Iterator
from itertools import pairwise

from grounding.verifier.claims import Span
from grounding.verifier.comparison import Comparison
from grounding.verifier.language.wordlists import pattern
from grounding.verifier.matching import Spot, best_presence
from grounding.verifier.quoting import Place, pieces
from grounding.verifier.rules.conditions import Qualifier, dropped, qualifiers
from grounding.verifier.verdict import Finding
from ingestion.reading.bilingual import Bilingual
from ingestion.reading.folding import fold

_NOT_FOUND = Bilingual(
    "原文中找不到引文{words}。最接近的是：“{passage}”",
    'The quotation {words} is not in the source. The closest is: "{passage}"',
)
_NOWHERE = Bilingual("原文中找不到引文{words}。", "The quotation {words} is not in the source.")
_NEEDS_ALL = pattern("needs_all")
_ITEM = re.compile(r"; ?(?:or )?\(\w{1,4}\) ?$")
_CUT = Bilingual(
    "引文{words}略去了“{stated}”，意思因此改变：“{passage}”",
    'The quotation {words} leaves out "{stated}", which changes its meaning: "{passage}"',
)


def check(c: Comparison) -> Iterator[Finding]:
    for span, places in c.quotations.items():
        parts = pieces(c.answer[slice(*span)])
        if places:
            c.signal("quoted", 1)
            yield from check_cuts(c, span, places)
        elif parts and "".join(parts) not in fold(c.question.raw, tight=True).text:
            yield c.finding("quotation", span, _NOT_FOUND if c.evidence.core else _NOWHERE)


def check_cuts(c: Comparison, span: Span, places: list[Place], *, of_answer: bool = True) -> Iterator[Finding]:
    """Of several places that have the words, the evidence's own decides."""
    own = [place for place in places if set(place.sentences) & set(c.evidence.whole)] or places
    cuts = [_cut(c, place, of_answer) for place in own]
    if all(cuts) and cuts[0]:
        spot, words = cuts[0]
        yield c.finding("cut_quotation", span, _CUT, spot, stated=words)


def _cut(c: Comparison, place: Place, of_answer: bool) -> tuple[Spot, str] | None:
    quoted = [place.between(*span) for span in place.spans]
    for (before, after), resumed in zip(pairwise(place.spans), quoted[1:], strict=True):
        if spot := _lost_in_gap(place.between(before[1], after[0]), resumed):
            return spot, place.source.reading.text[before[1] : after[0]].strip()
    if spot := _lost_negation(c, quoted[0]):
        return spot, spot.written
    inside = {spot.token for piece in quoted for spot in piece}
    if of_answer and quoted[0] and (spot := _lost_limit(c, quoted[0][0])):
        return spot, spot.sentence.statement.written(spot.clause[0], quoted[0][0].token)
    if of_answer and sum(token.is_content for token in inside) >= 3:
        for sentence in dict.fromkeys([*place.sentences, *c.evidence.provisos]):
            for qualifier in dropped(c, sentence):
                if inside.isdisjoint(qualifier.tokens) and _governs(qualifier, place):
                    return Spot(sentence, qualifier.tokens[0]), qualifier.written
    return None


def _governs(qualifier: Qualifier, place: Place) -> bool:
    """A condition governs the outcome after it; an exception, the clause beside it."""
    quoted = [spot.token for spot in place.spots if spot.sentence is qualifier.sentence]
    if not quoted:
        return True
    is_in_proviso = any(each.is_exception and quoted[-1] in each.tokens for each in qualifiers(qualifier.sentence))
    if qualifier.is_exception:
        return not is_in_proviso and qualifier.tokens[0].clause - quoted[-1].clause < 2
    is_condition = any(quoted[-1] in each.tokens for each in qualifiers(qualifier.sentence))
    return not is_condition and (
        any(token.kind == "force" for token in quoted) or quoted[-1] is qualifier.sentence.statement.tokens[-1]
    )


def _lost_limit(c: Comparison, first: Spot) -> Spot | None:
    """A quotation that starts inside a condition, after the figure that limits it."""
    statement = first.sentence.statement
    is_condition = any(first.token in each.tokens for each in qualifiers(first.sentence))
    values = [token for token in statement.before(first.token) if token.value and best_presence(token, c.told) < 1]
    return Spot(first.sentence, values[0]) if is_condition and values else None


def _lost_negation(c: Comparison, quoted: list[Spot]) -> Spot | None:
    first = next((spot for spot in quoted if spot.token.is_content or spot.token.negates), None)
    if first is None or first.token.negates or first.token.negator is None:
        return None
    is_kept = any(token.negates for statement in (c.claim, *c.siblings) for token in statement.tokens)
    is_far = first.token.place - first.token.negator.place > 2 and len(quoted) < 3
    return None if is_kept or is_far else Spot(first.sentence, first.token.negator)


def _lost_in_gap(gap: list[Spot], resumed: list[Spot]) -> Spot | None:
    if not gap or not resumed:
        return None
    omitted = {spot.token for spot in gap}
    first = next((spot for spot in resumed if spot.token.is_content), resumed[0])
    for ruler in (first.token.negator, first.token.force):
        if ruler in omitted and (ruler.negates or ruler.key == "may"):
            return Spot(first.sentence, ruler)
    if _skips_a_parallel(gap, resumed[0]):
        return None
    conditional = {
        token
        for sentence in {spot.sentence for spot in gap}
        for each in qualifiers(sentence)
        if 2 * len(omitted.intersection(each.tokens)) > len(each.tokens)
        for token in each.tokens
    }
    marked = (
        spot for spot in gap if spot.token.negates or spot.token.kind in ("condition", "limiting", "bound", "limit")
    )
    lost = next(marked, None) or next(
        (spot for spot in gap if spot.token in conditional and spot.token.is_content), None
    )
    is_spliced = gap[0].sentence is not resumed[0].sentence
    return lost or (gap[0] if is_spliced else None)


def _skips_a_parallel(gap: list[Spot], resumed: Spot) -> bool:
    """Whether the ellipsis passes over whole items of a list, or over a clause that stands beside the next."""
    sentence = resumed.sentence
    has_exception = any(spot.token.key in ("unless", "but") for spot in gap)
    opens_sentence = resumed.token is sentence.statement.tokens[0] or bool(
        _ITEM.search(sentence.statement.text[: resumed.token.start])
    )
    if (
        opens_sentence
        and not has_exception
        and not _NEEDS_ALL.search("".join(each.statement.text for each in (*sentence.lead_ins, sentence)))
    ):
        is_case = gap[0].token is gap[0].clause[0] and gap[0].sentence.written.endswith((";", "；"))
        return sentence.lead_in is not None or is_case or gap[0].token is gap[0].sentence.statement.tokens[0]
    return not has_exception and (gap[-1].token.text == "也" or "or" in (gap[-1].token.key, resumed.token.key))
