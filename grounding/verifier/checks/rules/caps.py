"""A calculated amount must keep within the source's cap, and leave out none of the terms that bear on it."""

from collections.abc import Iterator, Sequence

from core.bilingual import Bilingual
from grounding.verifier.checks.comparison import Comparison
from grounding.verifier.checks.limits import in_currency_of
from grounding.verifier.checks.word_presence import Spot, best_presence
from grounding.verifier.language.bounds import bound_of
from grounding.verifier.language.tokens import Token
from grounding.verifier.language.wordlists import pattern
from grounding.verifier.thresholds import LEAST_BARE_AMOUNT
from grounding.verifier.verdict import Finding

_BEYOND = Bilingual(
    "“{words}”没有考虑原文的限额“{stated}”：“{passage}”",
    '"{words}" takes no account of the limit of "{stated}" in the source: "{passage}"',
)
_UNUSED = Bilingual(
    "“{words}”的计算没有用到“{stated}”：“{passage}”", 'The calculation of "{words}" leaves out "{stated}": "{passage}"'
)
_FACT_UNUSED = Bilingual(
    "“{words}”的计算没有用到问题中的“{fact}”。", 'The calculation of "{words}" leaves out the question\'s "{fact}".'
)
_FIGURES = ("money", "ratio", "period", "measure")
_ON_THE_EXCESS = pattern("on_the_excess", "proving")


def check(comparisons: Sequence[Comparison], used: set[Token]) -> Iterator[Finding]:
    """Looks at the first amount that the answer calculates, which a reader takes for the result.

    `used` is every value of the question and the source that went into a calculation or a comparison.
    """
    amounts = [(c, token) for c in comparisons for token in c.claim.values if token in c.calculated]
    if not (amounts := [(c, token) for c, token in amounts if token.value and token.value.dimension == "money"]):
        return
    c, result = amounts[0] if amounts[0][0] is comparisons[0] else amounts[-1]
    # An answer may lead with the cap itself, and then show the larger sum that it cuts short.
    leading = [token for token in comparisons[0].claim.values if token.value and token.value.dimension == "money"]
    said = [each.claim for each in comparisons]
    keys = {token.key for token in used}
    for token in c.question.values if not used.isdisjoint(c.question.values) else ():
        is_figure = token.value and (token.value.dimension in _FIGURES or _is_greatest_amount(token, c))
        if is_figure and token.key not in keys and not (best_presence(token, said) or _is_in_working(token, c)):
            yield c.finding("calculation", [result], _FACT_UNUSED, risk="medium", fact=c.question.written(token))
    for spot in _free_allowances(c.operands):
        if spot.token.key not in keys:
            yield c.finding("calculation", [result], _UNUSED, spot, risk="medium")
    for spot in _terms_beside(c.operands):
        bound = bound_of(spot.parsed, spot.token)
        if (spot.token.key in keys and not bound) or spot.written in c.calculated[result][-1].expression:
            continue
        if (leading and leading[0].key == spot.token.key) or (bound and _ends_on(comparisons[-1], spot, result)):
            continue
        is_cap = bound and not (bound.is_floor or bound.is_threshold)
        if is_cap and (is_kept := _is_within(result, spot, used)) is not None:
            yield from [] if is_kept else [c.finding("calculation", [result], _BEYOND, spot)]
        elif spot.token.key not in keys and not best_presence(spot.token, said) and (is_cap or _is_beside(spot, c)):
            yield c.finding("calculation", [result], _UNUSED, spot, risk="medium")


def _is_in_working(token: Token, c: Comparison) -> bool:
    """An equation drops the unit: 50×10,000×8%."""
    bare = (each.value.amount for each in c.claim.values if each.value and not each.value.unit)
    return bool(token.value and token.value.dimension == "money" and token.value.amount in bare)


def _is_greatest_amount(token: Token, c: Comparison) -> bool:
    """Of bare figures, as in 总价50万，首付20万, only the greatest is surely meant to be worked on."""
    amounts = {each: each.value.amount or 0 for each in c.question.values if each.value and not each.value.unit}
    return amounts.get(token, 0) >= max([LEAST_BARE_AMOUNT, *amounts.values()])


def _free_allowances(operands: Sequence[Spot]) -> Iterator[Spot]:
    """The 600吨 of 超过600吨的，就超过部分按每吨50元返利."""
    for sentence in dict.fromkeys(spot.sentence for spot in operands):
        unused = [token for token in sentence.parsed.values if Spot(sentence, token) not in operands]
        starts = [token for token in unused if (bound := bound_of(sentence.parsed, token)) and bound.is_floor]
        if len(starts) == 1 and _ON_THE_EXCESS.search(sentence.parsed.text):
            yield Spot(sentence, starts[0])


def _ends_on(last: Comparison, cap: Spot, result: Token) -> bool:
    """Whether the answer's last amount is the cap itself, so that the sum before it was only a step."""
    amounts = [token for token in last.claim.values if token.value and token.value.dimension == "money"]
    return result in amounts[:-1] and amounts[-1].key == cap.token.key


def _terms_beside(operands: Sequence[Spot]) -> list[Spot]:
    """The amounts and rates in the sentences that the operands come from, and in those that follow them."""
    own = [spot.sentence for spot in operands if not spot.sentence.chunk.cells]
    sentences = [*own, *(each.next for each in own if each.next and each.next.chunk is each.chunk)]
    return [
        Spot(sentence, token)
        for sentence in dict.fromkeys(sentences)
        for token in sentence.parsed.values
        if token.value and token.value.dimension in ("money", "ratio")
    ]


def _is_beside(spot: Spot, c: Comparison) -> bool:
    """Whether it shares a sentence with a rate that was used, as a deduction would. The other party's share is none."""
    values = (each.token.value for each in c.operands if each.sentence is spot.sentence)
    rates = [value.amount or 0 for value in values if value and value.dimension == "ratio"]
    return bool(rates and spot.token.value) and 1 - ((spot.token.value and spot.token.value.amount) or 0) not in rates


def _is_within(result: Token, cap: Spot, used: set[Token]) -> bool | None:
    """None where the cap is a share of an amount that the calculation does not have."""
    assert result.value and cap.token.value
    amount, limit = result.value.amount, cap.token.value.amount
    values = (in_currency_of(token.value, result.value) for token in used if token.value)
    bases = [value.amount for value in values if value.unit == result.value.unit]
    if cap.token.value.dimension == "ratio":
        limit = limit * max(filter(None, bases)) if limit and any(bases) else None
    return amount <= limit if amount and limit else None
