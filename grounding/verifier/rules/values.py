"""A value needs the same amount, the same unit and the same field as in the source."""

import re
from collections.abc import Iterator

from grounding.verifier.comparison import Comparison, Match
from grounding.verifier.language.quantities import Quantity
from grounding.verifier.language.statement import Statement, Token
from grounding.verifier.matching import Spot, presence
from grounding.verifier.verdict import Finding
from ingestion.reading.bilingual import Bilingual

_DIFFERENT = Bilingual(
    "回答写的是“{words}”，原文是“{stated}”。", 'The answer says "{words}"; the source says "{stated}".'
)
_ABSENT = Bilingual(
    "原文没有“{words}”。原文是：“{passage}”", 'The source does not have "{words}". It says: "{passage}"'
)
_BORROWED = Bilingual(
    "“{words}”在原文中另有所指；此处原文是“{stated}”：“{passage}”",
    '"{words}" belongs to something else in the source. Here it says "{stated}": "{passage}"',
)
_CONFLICT = Bilingual(
    "“{words}”无法确认，原文的大小写不一致：“{passage}”",
    '"{words}" cannot be confirmed, because the source\'s words and figures disagree: "{passage}"',
)
_FORM = Bilingual("“{words}”须照原文写作“{stated}”。", '"{words}" must be written as in the source: "{stated}".')
_RATE = Bilingual(
    "回答按“{words}”计，原文是“{stated}”：“{passage}”",
    'The answer says "{words}"; the source says "{stated}": "{passage}"',
)
_RESTATED = re.compile(r"[ ,]*\( ?(?:[大小]写|即|in words|in figures)?(?:金额)?[:为 ]*|[ ,;]*[大小]写(?:金额)?[:为 ]*")
_MARGIN = 0.6


def check(c: Comparison) -> Iterator[Finding]:
    for token in c.claim.of_kind("value"):
        yield from _check_value(c, token)
    for token in c.claim.of_kind("rate"):
        yield from _check_rate(c, token)


def stated_at(c: Comparison, token: Token) -> Match | None:
    """The place in the source that best bears the value out."""
    value = token.value
    return c.best(token, c.spots(lambda other: value and other.value and value.follows_from(other.value), c.nearby))


def comparable(value: Quantity, other: Quantity | None) -> bool:
    if other is None or value.follows_from(other):
        return False
    if value.dimension == other.dimension:
        return value.dimension not in ("count", "measure") or value.unit == other.unit
    return False


def _check_value(c: Comparison, token: Token) -> Iterator[Finding]:
    value = token.value
    assert value
    same = stated_at(c, token)
    rivals = c.spots(lambda other: comparable(value, other.value), c.nearby)
    if same is None:
        yield from _missing(c, token, value, rivals)
        return
    c.signal("value_matched", 1)
    if value.disputed or _is_disputed(same.spot):
        yield c.finding("value_conflict", [token], _CONFLICT, same.spot)
    elif c.policy.source_numerals and token.text not in same.spot.sentence.statement.text:
        yield c.finding("numeral_form", [token], _FORM, same.spot, replace=True)
    rival = c.best(token, [spot for spot in rivals if not _is_taken(c, token, spot)])
    if rival and value.dimension != "ordinal":
        lead = rival.affinity - same.affinity
        c.signal("value_rival", 0.5 + lead / 3)
        if lead > _MARGIN:
            yield c.finding("value_field", [token], _BORROWED, rival.spot, replace=lead > 2 * _MARGIN)


def _missing(c: Comparison, token: Token, value: Quantity, rivals: list[Spot]) -> Iterator[Finding]:
    close = [spot for spot in rivals if spot.sentence in c.evidence.whole and not _is_taken(c, token, spot)]
    # An answer counts things for itself (分三期), and repeats the asker's own figures.
    is_own = value.dimension == "ordinal" or (value.dimension in ("count", "number") and (value.amount or 0) <= 10)
    is_own = is_own and not (value.dimension == "number" and token.text[0].isdigit() and c.is_bare)
    if (is_own and not close) or (presence(token, c.question) and not close and not c.is_bare):
        c.signal("value_unmatched", 1)
        return
    if value.dimension == "ordinal" and not any(spot.token.text[-1] == token.text[-1] for spot in close):
        c.signal("value_unmatched", 1)
        return
    other_unit = c.spots(lambda other: other.value and value.written and other.value.written == value.written)
    instead = c.best(token, [*other_unit, *close] or rivals)
    if instead:
        is_certain = len({spot.token.key for spot in (*other_unit, *close)}) == 1 or instead.affinity > 2
        yield c.finding("value", [token], _DIFFERENT, instead.spot, replace=is_certain)
    else:
        yield c.finding("value", [token], _ABSENT)


def _is_taken(c: Comparison, token: Token, spot: Spot) -> bool:
    """Whether another value of the claim stands for the spot, and fits it at least as well."""
    for other in c.claim.of_kind("value"):
        if other is not token and other.value and spot.token.value and other.value.follows_from(spot.token.value):
            mine, theirs = c.best(token, [spot]), c.best(other, [spot])
            if mine and theirs and theirs.affinity >= mine.affinity - _MARGIN:
                return True
    return False


def _is_disputed(spot: Spot) -> bool:
    statement, token = spot.sentence.statement, spot.token
    values = statement.of_kind("value")
    index = values.index(token)
    pairs = [(values[at], values[at + 1]) for at in (index - 1, index) if 0 <= at < len(values) - 1]
    return bool(token.value and token.value.disputed) or any(_disagree(statement, *pair) for pair in pairs)


def _disagree(statement: Statement, first: Token, second: Token) -> bool:
    if not (first.value and second.value and _RESTATED.fullmatch(statement.text, first.end, second.start)):
        return False
    in_figures = [bool(re.search(r"\d", token.text)) for token in (first, second)]
    is_restated = in_figures[0] != in_figures[1] and first.value.unit == second.value.unit
    return is_restated and first.value.amount != second.value.amount


def _check_rate(c: Comparison, token: Token) -> Iterator[Finding]:
    same = c.best(token, c.spots(lambda other: other.kind == "rate" and other.key == token.key))
    rival = c.best(token, c.spots(lambda other: other.kind == "rate" and other.key != token.key))
    if same is None:
        c.signal("rate_unmatched", 1)
    if rival and rival.affinity > (same.affinity + _MARGIN if same else 0.5):
        is_also_claimed = rival.spot.token.key in c.claim.keys and same is None
        if not is_also_claimed:
            yield c.finding("rate", [token], _RATE, rival.spot)
