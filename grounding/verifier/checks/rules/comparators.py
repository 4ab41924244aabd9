"""A claim may not reverse a limit ("at least" for "at most") or an order ("before" for "after")."""

from collections.abc import Iterator

from core.bilingual import Bilingual
from grounding.verifier.checks.comparison import DIFFERS, Comparison
from grounding.verifier.checks.word_presence import Spot
from grounding.verifier.language.bounds import Bound, bound_of
from grounding.verifier.language.parsed_text import ParsedText
from grounding.verifier.language.tokens import Token
from grounding.verifier.thresholds import (
    CLOSE_FOR_PLAIN_SWAP,
    CLOSE_FOR_SAME_ACT,
    EVENT_REACH,
    REVERSED_LIMIT_LEAD,
    REVERSED_ORDER_LEAD,
    SURE_ORDER_AFFINITY,
    SURE_REVERSED_LIMIT_LEAD,
)
from grounding.verifier.verdict import Finding

_BOUND = Bilingual(
    "“{words}”与原文的上下限相反：“{passage}”", '"{words}" reverses the limit in the source: "{passage}"'
)
_EDGE = Bilingual(
    "“{words}”是否包含本数，与原文不符：“{passage}”",
    'Whether exactly "{words}" is included differs from the source: "{passage}"',
)
_UNBOUND = Bilingual(
    "“{words}”是确数还是限度，与原文不符：“{passage}”",
    'Whether "{words}" is exact or a limit differs from the source: "{passage}"',
)
# These mean "before" or "after" without naming an event.
_ADVERBS = ("提前", "事先", "事前", "预先", "事后", "beforehand", "afterwards")


def check(c: Comparison) -> Iterator[Finding]:
    for token in c.claim.values:
        if same := c.stated(token):
            yield from _check_bound(c, token, same)
    for token in c.claim.of_kind("order"):
        yield from _check_order(c, token)


def _check_bound(c: Comparison, token: Token, same: Spot) -> Iterator[Finding]:
    mine, theirs = bound_of(c.claim, token), bound_of(same.parsed, same.token)
    if mine is None or theirs is None:
        c.signal("bound_added" if mine else "bound_dropped", bool(mine or theirs))
        if (only := mine or theirs) and _is_limit_changed(c, token, same, only):
            yield c.finding("comparator", [token], _UNBOUND, same)
        return
    if mine.is_floor == theirs.is_floor:
        c.signal("bound_edge", mine.is_threshold != theirs.is_threshold)
        # Exactly half is a common holding or vote. Exactly 30 days seldom matters, and people word it loosely.
        is_share = token.value and token.value.dimension == "ratio"
        if is_share and mine.is_threshold != theirs.is_threshold:
            yield c.finding("comparator", [token], _EDGE, same, sure=c.closeness(token) >= CLOSE_FOR_SAME_ACT)
        return
    # The claim may be saying where the asker's own figure lies, which code has worked out.
    sides = {each.order > 0 for each in c.measured if each.limit.token is same.token and each.order}
    if sides == {mine.is_floor} and mine.negator:
        return
    c.signal("bound_reversed", 1)
    agreeing = [spot for spot in c.matches(same.token, c.nearby) if _is_floor(spot.parsed, spot.token) == mine.is_floor]
    if agreeing and c.lead(token, same, c.best(token, agreeing)) < REVERSED_LIMIT_LEAD:
        return
    has_both = any(_is_floor(c.claim, other) == theirs.is_floor for other in c.claim.values if other.key == token.key)
    is_elsewhere = (
        any(spot.sentence in c.evidence.whole for spot in agreeing)
        and c.lead(token, same, c.best(token, agreeing)) < SURE_REVERSED_LIMIT_LEAD
    )
    sure = (
        not (has_both or is_elsewhere or _is_mirrored(c.claim, mine, same.parsed, theirs))
        and c.closeness(token) >= CLOSE_FOR_PLAIN_SWAP
    )
    words = sorted([mine.negator or mine.word, mine.word, token], key=lambda each: each.start)
    yield c.finding("comparator", words, _BOUND, same, sure=sure)


def _is_limit_changed(c: Comparison, token: Token, same: Spot, bound: Bound) -> bool:
    """Whether the claim gives a limit as an exact value (疗程为7天 for 疗程不超过7天), or the other way round."""
    is_sum = token.value and token.value.dimension in ("money", "ratio")
    is_plain = c.is_verbatim and len(c.claim.clauses) == 1 and len(c.matches(same.token)) == 1
    if bound.word in c.claim.tokens:
        is_sign = not bound.word.text[0].isalnum()
        is_added = is_sign or (is_plain and (is_sum or bound.is_threshold))
        return bool(is_added and not same.parsed.of_kind("bound", "limit"))
    is_equated = any(each.text in ("为", "是", "is") for each in c.claim.before(token)[:1])
    return is_plain and is_equated and bool(bound.negator) and not c.claim.of_kind("bound", "limit", "limiting")


def _is_floor(parsed: ParsedText, value: Token) -> bool | None:
    bound = bound_of(parsed, value)
    return bound.is_floor if bound else None


def _is_mirrored(claim: ParsedText, mine: Bound, source: ParsedText, theirs: Bound) -> bool:
    """Whether a negation makes opposite limits agree: "no more than four" and "what exceeds four is not upheld"."""
    denied = _is_denied(claim, mine), _is_denied(source, theirs)
    if theirs.word.kind == "limit" and denied[0] and (mine.is_threshold or denied[1]):
        return True
    # In English the negation may stand far from the limit: "will not permit the ratio to be less than".
    if any(bound.word.negator and not bound.negator and bound.word.text.isascii() for bound in (mine, theirs)):
        return True
    return mine.is_threshold != theirs.is_threshold and denied[0] != denied[1]


def _is_denied(parsed: ParsedText, bound: Bound) -> bool:
    later = [token for token in parsed.tokens if token.start > bound.word.start]
    return any(token.negates or token.key in ("unless", "无效", "void") for token in later)


def _event(parsed: ParsedText, order: Token) -> set[str]:
    """The words of the event that something comes before or after."""
    side = parsed.after(order) if order.text.isascii() else parsed.before(order)
    words = [token.key for token in side if token.kind in ("word", "value")]
    return set() if order.text in _ADVERBS else set(words[:EVENT_REACH])


def _is_before(order: Token) -> bool:
    is_turned = bool(order.negator and order.negator.place == order.place and order.text.endswith(("于", "than")))
    return (order.key == "before") != is_turned


def _check_order(c: Comparison, token: Token) -> Iterator[Finding]:
    event = _event(c.claim, token)
    about_it = [spot for spot in c.of_kind("order") if event & _event(spot.parsed, spot.token)]
    rival = c.best(token, [spot for spot in about_it if _is_before(spot.token) != _is_before(token)])
    same = c.best(token, [spot for spot in about_it if _is_before(spot.token) == _is_before(token)])
    if rival is None or (same and c.lead(token, rival, same) < REVERSED_ORDER_LEAD):
        return
    c.signal("order_reversed", 1)
    # "Not before approval" and "after approval" say the same.
    negated = {any(each.negates for each in clause) for clause in (c.claim.clauses[token.clause], rival.clause)}
    sure = (
        len(negated) == 1
        and c.affinity(token, rival) > SURE_ORDER_AFFINITY
        and c.closeness(token) >= CLOSE_FOR_SAME_ACT
    )
    yield c.finding("comparator", [token], DIFFERS, rival, sure=sure)
