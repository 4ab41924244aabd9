"""A figure for one season does not answer a question about another."""

from collections.abc import Iterator, Sequence

from core.bilingual import Bilingual
from grounding.verifier.checks.comparison import Comparison
from grounding.verifier.checks.word_presence import Spot
from grounding.verifier.governing.seasons import Stated, times_in
from grounding.verifier.language.quantity import Quantity
from grounding.verifier.verdict import Finding

_OTHER_SEASON = Bilingual(
    "“{words}”不是所问时间适用的标准：“{passage}”", '"{words}" is not the figure for the time asked about: "{passage}"'
)


def check(comparisons: Sequence[Comparison]) -> Iterator[Finding]:
    if not (times := times_in(comparisons[0].question)):
        return
    given = [
        (c, token, spot)
        for c in comparisons
        for token in c.claim.values
        if token.value and token.value.dimension not in ("date", "clock") and not c.is_asked(token)
        if (spot := c.stated(token))
    ]
    for c, token, spot in given:
        assert token.value
        fit = _fits(spot, times)
        rivals = [each for _, other, each in given if token.value.rivals(other.value)]
        beside = [Spot(spot.sentence, each) for each in spot.parsed.values if token.value.rivals(each.value)]
        is_out = fit is False or (fit is None and any(_fits(each, times) for each in beside))
        if is_out and not any(_fits(each, times) or (fit is False and _fits(each, times) is None) for each in rivals):
            yield c.finding("exception", [token], _OTHER_SEASON, spot)
            return


def _fits(spot: Spot, times: Sequence[Quantity]) -> bool | None:
    """Whether the time lies in the season that a figure is for. None where it is for none."""
    sentence, token = spot
    stated = sentence.source.seasons.get(sentence, [])
    clause = spot.clause
    own = [each for each in stated if clause[0].start <= each.start < clause[-1].end]
    fits = [each.has(times) for each in own or _carried(spot, [each for each in stated if each.start < token.start])]
    return True if any(fits) else False if False in fits else None


def _carried(spot: Spot, before: list[Stated]) -> list[Stated]:
    """A season reaches on from an earlier clause as far as the first figure of a sort."""
    value = spot.token.value
    start = before[-1].start if before else spot.token.start
    between = (each for each in spot.parsed.values if start < each.start < spot.token.start)
    return [] if value is None or any(value.rivals(each.value) for each in between) else before
