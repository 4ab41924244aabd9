"""Per day is not per month, and per tonne is not per kilogram."""

from collections.abc import Iterator

from grounding.verifier.comparison import Comparison
from grounding.verifier.language.quantities import find_quantities
from grounding.verifier.language.statement import Statement, Token
from grounding.verifier.matching import Spot
from grounding.verifier.verdict import Finding
from ingestion.reading.bilingual import Bilingual

_CHANGED = Bilingual(
    "回答按“{words}”计，原文是“{stated}”：“{passage}”",
    'The answer says "{words}"; the source says "{stated}": "{passage}"',
)
_PERIODS = {
    "hour": "1小时",
    "day": "1日",
    "week": "1周",
    "month": "1个月",
    "quarter": "3个月",
    "half_year": "半年",
    "year": "1年",
}
# 一年两次 and 每年两次 say the same.
AS_RATES = {find_quantities(period)[0].quantity.key: rate for rate, period in _PERIODS.items()}
_MARGIN = 0.5


def check(c: Comparison) -> Iterator[Finding]:
    stated = [
        spot
        for spot in c.spots(lambda token: token.kind in ("rate", "value"))
        if _is_rate(spot.sentence.statement, spot.token)
    ]
    for token in c.claim.of_kind("rate"):
        same = c.best(token, c.spots(lambda other: token.key in (other.key, AS_RATES.get(other.key))))  # noqa: B023
        rival = c.best(token, [spot for spot in stated if _competes(token, spot, c.claim)])
        c.signal("rate_unmatched", same is None)
        if rival and rival.affinity > (same.affinity + _MARGIN if same else 0.3):
            yield c.finding("rate", [token], _CHANGED, rival.spot)


def _is_rate(statement: Statement, token: Token) -> bool:
    if token.value is None:
        return True
    return token.value.dimension == "period" and statement.text[: token.start].endswith(
        ("每", "每隔", "every ", "each ")
    )


def _measure(token: Token) -> str:
    unit = token.key.partition(" ")[0]
    return "time" if token.value or " " not in token.key or unit == "workday" else unit


def _competes(token: Token, spot: Spot, claim: Statement) -> bool:
    key = AS_RATES.get(spot.token.key, spot.token.key)
    is_swapped = token.key in spot.sentence.statement.keys
    return _measure(token) == _measure(spot.token) and key != token.key and (key not in claim.keys or is_swapped)
