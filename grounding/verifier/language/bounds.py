"""Reads whether a value is a floor or a ceiling: 不低于, 以内, "more than"."""

from dataclasses import dataclass
from fractions import Fraction

from grounding.verifier.language.parsed_text import ParsedText
from grounding.verifier.language.quantities import Quantity
from grounding.verifier.language.tokens import Token

_REACH = 9  # content words between a Chinese bound and its value
_ENGLISH_REACH = 3
# These have other meanings too, so they are bounds only right before a value.
_ADJACENT = ("over", "under", "above", "below", "within", "满", "超", "逾")


@dataclass(frozen=True, slots=True)
class Bound:
    word: Token
    is_floor: bool
    negator: Token | None  # the negation that turned it round
    is_threshold: bool  # "over 10 days" marks a case; "at most 10 days" sets a limit


def bound_of(parsed: ParsedText, value: Token) -> Bound | None:
    if _is_attribute(parsed, value) or not (word := _bounding_word(parsed, value)):
        return None
    is_comparison = word.key in ("more", "less")
    # "No single increase shall exceed" denies from afar.
    reach = (
        6
        if word.text.startswith("exceed")
        else int(is_comparison and bool(word.negator) and word.negator is word.force)
    )
    negator = word.negator if word.kind == "bound" and word.text != "within" else None
    if negator and word.place - negator.place > reach:
        negator = None
    return Bound(word, (word.key in ("more", "least")) != bool(negator), negator, is_comparison and not negator)


def _is_attribute(parsed: ParsedText, value: Token) -> bool:
    """The 一年 of 一年期利率的四倍 is no limit of its own."""
    return parsed.text.startswith("期", value.end)


def _bounding_word(parsed: ParsedText, value: Token) -> Token | None:
    following = parsed.after(value)[:2]
    limit = None if any(token.value for token in following) else next((t for t in following if t.kind == "limit"), None)
    for token in parsed.before(value):
        # "more than fifty percent (50%)" has one bound for both forms.
        if token.key == value.key and value.place - token.place == 1:
            return limit or _bounding_word(parsed, token)
        gap = value.place - token.place
        if (token.value and not _is_attribute(parsed, token)) or gap > (
            _ENGLISH_REACH if token.text.isascii() else _REACH
        ):
            break
        is_detached = token.text in _ADJACENT and value.start - token.end > 1
        if token.kind == "bound" and not is_detached and not (gap and limit):
            return token
    return limit


def negations(parsed: ParsedText) -> list[Token]:
    """A statement's negations, other than those that only turn a bound or an order round (不超过)."""
    found = [token for token in parsed.tokens if token.negates]
    if not found:
        return []
    spent = {bound.negator for value in parsed.values if (bound := bound_of(parsed, value))}
    spent |= {each.negator for each in parsed.of_kind("order") if each.negator and each.negator.place == each.place}
    # 没解决之前 is 解决之前.
    spent |= {
        each.negator
        for each in parsed.of_kind("order")
        if each.text in ("前", "之前", "以前") and each.negator and each.negator.kind == "negation"
    }
    return [token for token in found if token not in spent]


def admits(parsed: ParsedText, clause: int, quantity: Quantity) -> bool | None:
    """Whether a figure lies within the bounds or range of a clause; None where it sets none in that unit."""
    figures = [
        (token, token.value.amount)
        for token in parsed.clauses[clause]
        if token.value and token.value.amount is not None and token.value.unit == quantity.unit
    ]
    if quantity.amount is None or not figures:
        return None
    bounds = [(bound, amount) for token, amount in figures if (bound := bound_of(parsed, token))]
    if len(figures) == 2 and len(bounds) < 2 and figures[1][0].start - figures[0][0].end <= 4:
        return figures[0][1] <= quantity.amount <= figures[1][1]
    return all(_is_within(quantity.amount, bound, amount) for bound, amount in bounds) if bounds else None


def _is_within(amount: Fraction, bound: Bound, limit: Fraction) -> bool:
    return not bound.is_threshold if amount == limit else (amount > limit) == bound.is_floor
