"""A claim may neither gain a negation nor lose one."""

from collections.abc import Iterator

from grounding.verifier.comparison import Comparison
from grounding.verifier.language.statement import Statement, Token
from grounding.verifier.matching import Spot
from grounding.verifier.rules.comparators import bound_of
from grounding.verifier.verdict import Finding
from ingestion.reading.bilingual import Bilingual

_ADDED = Bilingual(
    "回答否定了“{stated}”（“{words}”），原文是肯定的：“{passage}”",
    'The answer says "{words}", but the source does not deny it: "{passage}"',
)
_LOST = Bilingual(
    "回答肯定了“{words}”，原文是“{stated}”：“{passage}”",
    'The answer affirms "{words}", but the source says "{stated}": "{passage}"',
)
_REPLY = Bilingual(
    "回答“{words}”与原文相反：“{passage}”", 'The reply "{words}" is the opposite of the source: "{passage}"'
)


def negators(statement: Statement) -> list[Token]:
    """Negations, other than those that only turn a bound round (不超过)."""
    bounds = (bound_of(statement, value) for value in statement.of_kind("value"))
    spent = {bound.negator for bound in bounds if bound}
    spent |= {
        token.negator for token in statement.of_kind("order") if token.negator and token.negator.place == token.place
    }
    return [token for token in statement.tokens if token.negates and token not in spent]


def _denied(statement: Statement, negator: Token) -> list[Token]:
    return [token for token in statement.content if token.negator is negator and token.kind == "word"]


def _is_negated(spot: Spot) -> bool:
    """Whether a negation reaches the word, in its clause or through a list or a lead-in."""
    statement, token = spot.sentence.statement, spot.token
    if token.negator:
        return True
    lead_in = spot.sentence.lead_in
    if lead_in and any(each.negates for clause in lead_in.statement.clauses[-2:] for each in clause):
        return True
    return _is_negated_at_a_distance(statement, token)


def _is_negated_at_a_distance(statement: Statement, token: Token) -> bool:
    clause = statement.clauses[token.clause]
    following = statement.clauses[token.clause + 1][:3] if token.clause + 1 < len(statement.clauses) else []
    if any(each.negates or each.key == "unless" for each in (*clause, *following)):
        return True
    return token.text.isascii() and any(each.negates for each in statement.tokens if each.start < token.start)


def check(c: Comparison) -> Iterator[Finding]:
    flips = [*_added(c), *_lost(c)]
    mine = len(negators(c.claim))
    theirs = sum(len(negators(sentence.statement)) for sentence in c.evidence.core)
    c.signal("negation_only_in_claim", mine and not theirs)
    c.signal("negation_only_in_evidence", theirs and not mine)
    c.signal("negation_flipped", bool(flips))
    if flips and not _is_contrapositive(c, len(flips)):
        yield flips[0]
    yield from _check_reply(c)


def _is_contrapositive(c: Comparison, flips: int) -> bool:
    """未经同意不得转租 and 转租须经同意 say the same."""
    for statement in (c.claim, c.evidence.core[0].statement):
        own = negators(statement)
        other = c.evidence.core[0].statement if statement is c.claim else c.claim
        needs = any(
            token.key in ("must", "only", "unless") or token.text in ("才", "只有", "得", "要", "方可", "after", "后")
            for token in other.tokens
        )
        excepts = any(token.key == "unless" or token.text in ("until", "前") for token in statement.tokens)
        if needs and len(own) + excepts >= 2:
            return True
    return False


def _added(c: Comparison) -> Iterator[Finding]:
    for negator in negators(c.claim):
        denied = _denied(c.claim, negator)[:2]
        matches = [(token, c.aligned[token]) for token in denied if token in c.aligned]
        if not matches or matches[0][0] is not denied[0] or matches[0][1].affinity < 1:
            continue
        twins = c.spots(lambda token: token.key == denied[0].key)  # noqa: B023
        negated = c.best(denied[0], [spot for spot in twins if _is_negated(spot)])
        if not (negated and negated.affinity > matches[0][1].affinity - 0.5):
            yield c.finding("negation", [negator, denied[0]], _ADDED, matches[0][1].spot)


def _lost(c: Comparison) -> Iterator[Finding]:
    for token, match in c.aligned.items():
        spot = match.spot
        statement, negator = spot.sentence.statement, spot.token.negator
        if negator is None or token.kind != "word" or match.affinity < 1 or negator not in negators(statement):
            continue
        if spot.token not in _denied(statement, negator)[:1] or _is_negated_at_a_distance(c.claim, token):
            continue
        plain = c.best(token, c.spots(lambda other: other.key == token.key and not other.negator))  # noqa: B023
        if not (plain and plain.affinity > match.affinity - 0.5):
            yield c.finding("negation", [token], _LOST, spot, stated=statement.written(negator, spot.token))


def _check_reply(c: Comparison) -> Iterator[Finding]:
    """An opening yes or no must agree with what the evidence says of the thing asked."""
    if c.assertion.reply is None or any(token.negates for token in c.question.tokens):
        return
    asked = [token for token in c.question.of_kind("word") if len(token.key) > 1][-2:]
    spots = c.spots(lambda token: any(token.key == each.key for each in asked), c.evidence.core)
    spots = [spot for spot in spots if governs_outcome(spot)]
    if not spots:
        return
    is_denied = [bool(spot.token.negator) for spot in spots]
    is_opposed = all(is_denied) if c.assertion.reply else not any(map(_is_negated, spots))
    c.signal("reply_opposed", is_opposed)
    own = c.claim.of_kind("condition", "limiting", "value") or c.evidence.core[0].statement.of_kind(
        "condition", "limiting", "value"
    )
    if is_opposed and not own and len(c.evidence.core[0].statement.clauses) == 1:
        yield c.finding("negation", c.assertion.reply_span, _REPLY, spots[0])


def governs_outcome(spot: Spot) -> bool:
    return bool(spot.token.force or spot.token.negator)
