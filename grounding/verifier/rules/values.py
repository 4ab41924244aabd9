"""A value needs the same amount, the same unit and the same field as in the source."""

import re
from collections.abc import Iterator

from grounding.verifier.comparison import Comparison, Match
from grounding.verifier.language.quantities import Quantity
from grounding.verifier.language.statement import Statement, Token
from grounding.verifier.language.wordlists import pattern
from grounding.verifier.matching import Spot, contest, presence
from grounding.verifier.rules.rates import AS_RATES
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
_RESTATED = re.compile(r"[ ,]*\( ?(?:[大小]写|即|in words|in figures)?(?:金额)?[:为 ]*|[ ,;]*[大小]写(?:金额)?[:为 ]*")
_MARGIN = 0.6


def check(c: Comparison) -> Iterator[Finding]:
    for token in c.claim.of_kind("value"):
        yield from _check_value(c, token)


def check_conflicts(c: Comparison) -> Iterator[Finding]:
    for token in c.claim.of_kind("value"):
        same = stated_at(c, token)
        if same and token.value and (token.value.disputed or _is_disputed(same.spot)):
            yield c.finding("value_conflict", [token], _CONFLICT, same.spot)


def stated_at(c: Comparison, token: Token) -> Match | None:
    """The place in the source that best bears the value out."""
    if token not in c.stated:
        value = token.value
        c.stated[token] = c.best(
            token, [spot for spot in c.figures if value and spot.token.value and value.follows_from(spot.token.value)]
        )
    return c.stated[token]


def comparable(value: Quantity, other: Quantity | None) -> bool:
    if other is None or value.follows_from(other):
        return False
    if value.dimension == other.dimension:
        return value.dimension not in ("count", "measure", "ordinal") or value.unit == other.unit
    return False


def _check_value(c: Comparison, token: Token) -> Iterator[Finding]:
    value = token.value
    assert value
    same = stated_at(c, token)
    as_rate = c.best(
        token, c.spots(lambda other: other.kind == "rate" and other.key == AS_RATES.get(token.key), c.nearby)
    )
    rivals = [spot for spot in c.figures if comparable(value, spot.token.value)]
    rival = c.best(token, [spot for spot in rivals if not _is_taken(c, token, spot)])
    if as_rate and (same is None or as_rate.affinity > same.affinity):
        if rival is None or as_rate.affinity > rival.affinity - 0.3:
            return
    if same is None:
        yield from _missing(c, token, value, rivals)
        return
    c.signal("value_matched", 1)
    if c.policy.source_numerals and token.text not in same.spot.sentence.statement.text:
        yield c.finding("numeral_form", [token], _FORM, same.spot, replace=True)
    if other_end := _other_end(c, token, same.spot, rivals):
        yield c.finding("value_field", [token], _BORROWED, other_end, replace=True)
    elif rival and value.dimension != "ordinal":
        yield from _check_field(c, token, same, rival)


def _other_end(c: Comparison, token: Token, same: Spot, rivals: list[Spot]) -> Spot | None:
    """The source's first day where the claim gives its last as the first, or the other way round."""
    asked = [end for end, name in (("opens", "asks_opening"), ("closes", "asks_closing")) if c.is_bare and c.asks(name)]
    mine = _end_of_span(c.claim, token) or (asked[0] if len(asked) == 1 else "")
    twins = [spot for spot in c.figures if spot.token.key == same.token.key]
    if not mine or any(_end_of_span(spot.sentence.statement, spot.token) in (mine, "") for spot in twins):
        return None
    ends = (spot for spot in rivals if spot.sentence is same.sentence)
    return next((spot for spot in ends if _end_of_span(spot.sentence.statement, spot.token) == mine), None)


def _end_of_span(statement: Statement, token: Token) -> str:
    before = statement.text[max(token.start - 20, 0) : token.start]
    for end in ("opens", "closes") if token.value and token.value.dimension == "date" else ():
        if pattern(f"{end}_before").search(before) or pattern(f"{end}_after").match(statement.text, token.end):
            return end
    return ""


def _check_field(c: Comparison, token: Token, same: Match, rival: Match) -> Iterator[Finding]:
    around = {word: weight for word, weight in c.around(token).items() if word.key != rival.spot.token.key}
    own, other = contest(around, same.spot, rival.spot)
    lead = rival.affinity - same.affinity
    c.signal("value_rival", other / (own + other + 0.5))
    c.signal("value_elsewhere", same.spot.sentence not in c.evidence.core)
    if lead > 0.1 and other > own:
        is_clear = (
            (other >= 0.6 and own < 0.3 * other)
            or (other >= 0.4 and own < 0.1)
            or (lead > _MARGIN and own < 0.5 * other)
        )
        sure = is_clear and not _selects_case(c, same.spot, rival.spot)
        yield c.finding("value_field", [token], _BORROWED, rival.spot, replace=sure, sure=sure)


def _selects_case(c: Comparison, same: Spot, rival: Spot) -> bool:
    """Whether the asker gives a figure of their own, such as an age, that decides between the two."""
    asked = [token.value for token in c.question.content if token.value and token.value.dimension != "ordinal"]
    stated = [token.value for spot in (same, rival) for token in spot.sentence.statement.content if token.value]
    is_unstated = [all(not mine.follows_from(theirs) for theirs in stated) for mine in asked]
    return any(
        own and any(comparable(mine, theirs) for theirs in stated) for mine, own in zip(asked, is_unstated, strict=True)
    )


def _missing(c: Comparison, token: Token, value: Quantity, rivals: list[Spot]) -> Iterator[Finding]:
    close = [spot for spot in rivals if spot.sentence in c.evidence.whole and not _is_taken(c, token, spot)]
    # An answer counts things for itself (分三期), and repeats the asker's own figures.
    is_small = (
        value.dimension in ("count", "number")
        and (value.amount or 0) <= 10
        and not (c.is_bare and len(c.claim.content) == 1)
    )
    is_own = is_small or (value.dimension == "ordinal" and value.unit not in ("th day", "th year"))
    if is_own:
        close += c.spots(lambda other: other.text == f"一{token.text[-1]}")
        close = [
            spot
            for spot in close
            if value.unit != "th" and not (spot.token.value and (spot.token.value.amount or 0) > 100)
        ]
    if not close and (is_own or (presence(token, c.question) and not c.is_bare)):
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
    if presence(spot.token, c.question) and not presence(token, c.question) and c.assertion.reply is None:
        return True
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
