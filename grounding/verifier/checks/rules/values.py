"""A value needs the same amount, the same unit and the same field as in the source."""

from collections.abc import Iterator

from core.bilingual import Bilingual
from grounding.verifier.checks.comparison import DIFFERS, Comparison
from grounding.verifier.checks.evidence import parsed_texts_of
from grounding.verifier.checks.rules.value_fields import check_field, in_form_of, is_taken
from grounding.verifier.checks.word_presence import Spot, share_present
from grounding.verifier.language.bounds import bound_of
from grounding.verifier.language.rates import AS_RATES
from grounding.verifier.language.tokens import Token
from grounding.verifier.thresholds import (
    LEAST_ON_THE_POINT,
    MOST_OWN_COUNT,
    MOST_RIVAL_COUNT,
    NEAR_COPY_SHARE,
    RATE_FOR_PERIOD_LAG,
    REPLACEMENT_LEAD,
    WORD_IS_PRESENT,
)
from grounding.verifier.verdict import Finding

_ABSENT = Bilingual(
    "原文没有“{words}”。原文是：“{passage}”", 'The source does not have "{words}". It says: "{passage}"'
)
_DAYS_IN_YEAR = (360, 365)


def check(c: Comparison) -> Iterator[Finding]:
    for token in c.claim.values:
        if token in c.calculated or token in c.premises:
            continue
        same = None if _is_own_count(c, token) else c.stated(token)
        rivals = [spot for spot in c.figures if token.value and token.value.rivals(spot.token.value)]
        # Whether the old or the amended value is the right one to give is for the `amended` rule to say.
        rivals = [spot for spot in rivals if not (same and c.corpus.are_versions(token, spot.token))]
        free = [spot for spot in rivals if not is_taken(c, token, spot)]
        if _is_a_rate(c, token, same, free) or _is_day_count(c, token):
            continue
        if same and (unit := _strange_unit(c, token, same)):
            yield c.finding("value", [token, unit], DIFFERS, same, replace=True)
        elif same:
            c.signal("value_matched", 1)
            yield from check_field(c, token, same, rivals, free)
        else:
            yield from _missing(c, token, rivals, [spot for spot in free if spot.sentence in c.evidence.whole])


def _is_a_rate(c: Comparison, token: Token, same: Spot | None, rivals: list[Spot]) -> bool:
    """Whether the claim's 一年 is the source's 每年."""
    key = AS_RATES.get(token.key)
    rate = c.best(token, c.spots(lambda other: other.kind == "rate" and other.key == key, c.nearby)) if key else None
    return (
        bool(rate)
        and c.lead(token, rate, same) >= 0
        and c.lead(token, rate, c.best(token, rivals)) > -RATE_FOR_PERIOD_LAG
    )


def _is_own_count(c: Comparison, token: Token) -> bool:
    """The "three" of "three tiers" has nothing to do with three years in another sentence."""
    value, same = token.value, c.stated(token)
    is_small = value and value.dimension == "number" and (value.amount or 0) <= MOST_OWN_COUNT
    return bool(is_small and same and c.siblings and same.sentence is not c.main)


def _is_day_count(c: Comparison, token: Token) -> bool:
    """一年按360天折算 for the source's 年利率÷360."""
    if not token.value or token.value.dimension != "period" or token.value.written not in _DAYS_IN_YEAR:
        return False
    return any(spot.token.value and spot.token.value.amount == token.value.written for spot in c.of_kind("value"))


def _strange_unit(c: Comparison, token: Token, same: Spot) -> Token | None:
    """A unit that the word lists do not know and the source lacks, such as 卢布 in 500卢布 for 500元."""
    following = c.claim.after(token)[:1]
    if not (token.value and same.token.value and following) or token.value.unit:
        return None
    word = following[0]
    is_unit = (
        word.kind == "word" and word.start <= token.end + 1 and (word.text.isascii() or word.tag[:1] in ("q", "n"))
    )
    return (
        word
        if is_unit and same.token.value.dimension in ("money", "period", "measure") and c.found[word] < WORD_IS_PRESENT
        else None
    )


def _missing(c: Comparison, token: Token, rivals: list[Spot], close: list[Spot]) -> Iterator[Finding]:
    value = token.value
    assert value
    # An answer counts things for itself (分三期), and repeats the asker's own figures.
    is_small = (
        value.dimension in ("count", "number") and (value.amount or 0) <= MOST_OWN_COUNT and len(c.claim.content) > 1
    )
    is_small = is_small and not bound_of(c.claim, token)
    is_own = is_small or (value.dimension == "ordinal" and value.unit not in ("th day", "th year"))
    if is_own:
        close = [
            spot
            for spot in close
            if spot.token.value and (spot.token.value.amount or 0) <= MOST_RIVAL_COUNT and value.unit != "th"
        ]
        close += c.spots(lambda other: other.text == f"一{token.text[-1]}")
    if not close and (is_own or (c.is_asked(token) and not c.is_bare)):
        c.signal("value_unmatched", 1)
        return
    close = [*c.spots(lambda other: other.value and value.written and other.value.written == value.written), *close]
    if (instead := c.best(token, close or rivals)) and _is_on_the_point(c, token, instead):
        others = [spot for spot in close or rivals if spot.token.key != instead.token.key]
        is_certain = c.lead(token, instead, c.best(token, others)) > REPLACEMENT_LEAD and not c.is_asked(token)
        yield c.finding(
            "value",
            [token],
            DIFFERS,
            in_form_of(token, c.matches(instead.token, [instead.sentence])),
            replace=is_certain,
        )
    else:
        yield c.finding("value", [token], _ABSENT)


def _is_on_the_point(c: Comparison, token: Token, spot: Spot) -> bool:
    """Whether the source's value can be set against the claim's. A sum that the answer works out has no such value."""
    is_worked_out = "=" in c.claim.text or any(each.value and each.value.amount for each in c.question.values)
    if is_worked_out and token.value and token.value.dimension == "money":
        return spot.sentence is c.main and c.closeness(token) >= NEAR_COPY_SHARE and not c.is_bare
    label = c.claim.of_kind("word")
    return not label or share_present(label, parsed_texts_of([spot.sentence])) >= LEAST_ON_THE_POINT
