"""A rate must have the source's unit: not per day for per month, nor per tonne for per kilogram."""

from collections.abc import Iterator

from grounding.verifier.checks.comparison import DIFFERS, Comparison
from grounding.verifier.checks.word_presence import Spot
from grounding.verifier.language.parsed_text import ParsedText
from grounding.verifier.language.rates import AS_RATES
from grounding.verifier.language.tokens import Token
from grounding.verifier.thresholds import RATE_LEAD, RATE_OPENING_LETTERS, UNMATCHED_RATE_AFFINITY
from grounding.verifier.verdict import Finding


def check(c: Comparison) -> Iterator[Finding]:
    for token in c.claim.of_kind("rate"):
        stated = [*c.of_kind("rate"), *c.of_kind("value")]
        same = c.best(token, [spot for spot in stated if _key(spot) == token.key])
        rival = c.best(token, [spot for spot in stated if _is_rate(spot) and _competes(token, spot, c.claim)])
        c.signal("rate_unmatched", same is None)
        if (
            rival
            and not _is_converted(c, token, rival)
            and c.lead(token, rival, same) > (RATE_LEAD if same else UNMATCHED_RATE_AFFINITY)
        ):
            has_amount = any(value.clause == token.clause for value in c.claim.values)
            is_elsewhere = (
                any(token.key in each.parsed.keys for each in c.nearby)
                or token.text[:RATE_OPENING_LETTERS] in c.main.parsed.text
            )
            yield c.finding("rate", [token], DIFFERS, rival, sure=has_amount or not is_elsewhere)


def _is_converted(c: Comparison, rate: Token, stated: Spot) -> bool:
    """Whether the answer gives the source's rate, and then what code finds that to come to over a longer time."""
    values = [value for value in c.claim.values if value.clause == rate.clause]
    is_given = any(_key(stated) in each.keys for each in (c.claim, *c.siblings))
    return is_given and bool(values) and all(value in c.calculated for value in values)


def _key(spot: Spot) -> str:
    return AS_RATES.get(spot.token.key, spot.token.key)


def _is_rate(spot: Spot) -> bool:
    if (value := spot.token.value) is None:
        return True
    return value.dimension == "period" and spot.parsed.text[: spot.token.start].endswith(
        ("每", "每隔", "every ", "each ")
    )


def _measure(token: Token) -> str:
    unit, is_measure, _ = token.key.partition(" ")
    return unit if is_measure and unit != "workday" else "time"


def _competes(token: Token, spot: Spot, claim: ParsedText) -> bool:
    is_free = _key(spot) not in claim.keys or token.key in spot.parsed.keys
    return _measure(token) == _measure(spot.token) and _key(spot) != token.key and is_free
