"""At least is not at most, and before is not after."""

from collections.abc import Iterator
from dataclasses import dataclass

from grounding.verifier.comparison import Comparison
from grounding.verifier.language.statement import Statement, Token
from grounding.verifier.matching import Spot
from grounding.verifier.rules.values import stated_at
from grounding.verifier.verdict import Finding
from ingestion.reading.bilingual import Bilingual

_BOUND = Bilingual(
    "“{words}”与原文的上下限相反：“{passage}”", '"{words}" reverses the limit in the source: "{passage}"'
)
_ORDER = Bilingual(
    "回答写的是“{words}”，原文是“{stated}”：“{passage}”",
    'The answer says "{words}"; the source says "{stated}": "{passage}"',
)
_REACH = 9  # content words between a bound and its value


@dataclass(frozen=True, slots=True)
class Bound:
    word: Token
    is_floor: bool
    negator: Token | None  # the negation that turned it round
    is_threshold: bool  # "over 10 days" marks a case; "at most 10 days" sets a limit


def bound_of(statement: Statement, value: Token) -> Bound | None:
    if _modifies(value, statement):
        return None
    following = statement.after(value)[:2]
    word = next(
        (
            token
            for token in following
            if token.kind == "limit" and token.place <= value.place + 2 and not any(t.value for t in following)
        ),
        None,
    )
    for token in statement.before(value):
        if token.kind == "value" and not _modifies(token, statement):
            break
        if value.place - token.place > (3 if token.text.isascii() else _REACH):
            break
        if token.kind == "bound" and (word is None or token.place == value.place) and _binds(token, value):
            word = token
            break
    if word is None:
        return None
    if following and following[0].kind == "limit" and word.place < value.place:
        word = following[0]
    negator = word.negator
    turns = (
        negator is not None
        and word.kind == "bound"
        and word.place - negator.place
        <= (0 if word.key in ("least", "most") else 6 if word.text.startswith("exceed") else 1)
    )
    turns = turns and word.text != "within"
    is_floor = word.key in ("more", "least")
    return Bound(word, is_floor != turns, negator if turns else None, word.key in ("more", "less") and not turns)


def _modifies(value: Token, statement: Statement) -> bool:
    """The 一年 of 一年期利率的四倍 is no limit of its own."""
    return statement.text[value.end : value.end + 1] == "期"


def _binds(word: Token, value: Token) -> bool:
    is_loose = word.text in ("over", "under", "above", "below", "满", "达", "超", "逾", "within")
    return not is_loose or word.place == value.place


def check(c: Comparison) -> Iterator[Finding]:
    for token in c.claim.of_kind("value"):
        yield from _check_bound(c, token)
    for token in c.claim.of_kind("order"):
        yield from _check_order(c, token)


def _check_bound(c: Comparison, token: Token) -> Iterator[Finding]:
    same = stated_at(c, token)
    if same is None:
        return
    statement = same.spot.sentence.statement
    mine, theirs = bound_of(c.claim, token), bound_of(statement, same.spot.token)
    if mine is None or theirs is None:
        c.signal("bound_added" if mine else "bound_dropped", bool(mine or theirs))
        return
    if mine.is_floor == theirs.is_floor:
        c.signal("bound_edge", mine.is_threshold != theirs.is_threshold)
        return
    c.signal("bound_reversed", 1)
    twins = c.spots(lambda other: other.key == same.spot.token.key and other is not same.spot.token, c.nearby)
    agreeing = [
        spot
        for spot in twins
        if (bound := bound_of(spot.sentence.statement, spot.token)) and bound.is_floor == mine.is_floor
    ]
    if (twin := c.best(token, agreeing)) and twin.affinity > same.affinity - 0.4:
        return
    # "No more than four times" and "what exceeds four times is not upheld" say the same.
    is_mirrored = mine.is_threshold != theirs.is_threshold and _is_denied(c.claim, mine) != _is_denied(
        statement, theirs
    )
    has_both = any(
        (other := bound_of(c.claim, each)) and other.is_floor == theirs.is_floor
        for each in c.claim.tokens
        if each.key == token.key
    )
    is_mirrored = is_mirrored or (mine.is_threshold and _is_denied(c.claim, mine) and theirs.word.kind == "limit")
    sure = not is_mirrored and not has_both and c.closeness(token) >= 0.5
    words = sorted([mine.negator or mine.word, mine.word, token], key=lambda each: each.start)
    yield c.finding("comparator", words, _BOUND, same.spot, sure=sure)


def _is_denied(statement: Statement, bound: Bound) -> bool:
    later = [token for token in statement.tokens if token.start > bound.word.start]
    return any(token.negates or token.key in ("unless", "无效", "void") for token in later)


def _anchor(statement: Statement, order: Token) -> set[str]:
    """The words of the event that something comes before or after."""
    side = statement.after(order) if order.text.isascii() else statement.before(order)
    return {token.key for token in [token for token in side if token.kind in ("word", "value")][:2]}


def _direction(order: Token) -> str:
    is_turned = order.negator is not None and order.negator.place == order.place and order.text.endswith(("于", "than"))
    return {"before": "after", "after": "before"}[order.key] if is_turned else order.key


def _check_order(c: Comparison, token: Token) -> Iterator[Finding]:
    spots = c.spots(lambda other: other.kind == "order" and other.text != "提前")
    anchor = _anchor(c.claim, token) if token.text != "提前" else set()

    def is_about_it(spot: Spot) -> bool:
        return bool(anchor & _anchor(spot.sentence.statement, spot.token))

    same = c.best(token, [spot for spot in spots if _direction(spot.token) == _direction(token) and is_about_it(spot)])
    rival = c.best(token, [spot for spot in spots if _direction(spot.token) != _direction(token) and is_about_it(spot)])
    if rival is None or (same and same.affinity > rival.affinity - 0.6):
        return
    c.signal("order_reversed", 1)
    # "Not before approval" and "after approval" say the same.
    negations = [any(each.negates for each in clause) for clause in (c.claim.clauses[token.clause], rival.spot.clause)]
    sure = negations[0] == negations[1] and rival.affinity > 1 and c.closeness(token) >= 0.6
    yield c.finding("comparator", [token], _ORDER, rival.spot, sure=sure)
