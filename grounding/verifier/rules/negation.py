"""A claim may neither gain a negation nor lose one."""

from collections.abc import Iterator

from grounding.verifier.comparison import Comparison
from grounding.verifier.language.statement import Statement, Token
from grounding.verifier.matching import Spot, share_present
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
_WAIVED = Bilingual(
    "回答称“{words}”，而原文规定“{stated}”则不可：“{passage}”",
    'The answer says "{words}", but the source forbids it "{stated}": "{passage}"',
)
_TURNING = ("only", "unless", "暂停")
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
    reach = 1 if negator.text == "non" else None
    return [token for token in statement.content if token.negator is negator and token.kind == "word"][:reach]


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
    return any(each.negates or each.key == "unless" for each in clause) or (
        clause[-1].text != "的" and any(each.key == "unless" for each in following)
    )


def check(c: Comparison) -> Iterator[Finding]:
    flips = [*_added(c), *_lost(c), *_waived(c)]
    mine = len(negators(c.claim))
    theirs = sum(len(negators(sentence.statement)) for sentence in c.evidence.core)
    c.signal("negation_only_in_claim", mine and not theirs)
    c.signal("negation_only_in_evidence", theirs and not mine)
    yield from sorted(flips, key=lambda finding: finding.by_model)[:1]


def _is_plain_flip(c: Comparison, token: Token, spot: Spot) -> bool:
    """Whether the two say the same but for one negation, with nothing else that could make up for it."""
    theirs = spot.sentence.statement
    mine_clause = c.claim.clauses[token.clause]
    if any(each.key == "regardless" or each.text in ("是否", "曾否", "non") for each in (*mine_clause, *spot.clause)):
        return False
    if c.closeness(token) < 0.8 or share_present(spot.clause, c.told) < 0.4:
        return False
    # 应当答复 and 没有答复的，…: a duty, and the case of its breach.
    if is_case(mine_clause, c.claim) != is_case(spot.clause, theirs):
        return False
    if {each.key for each in c.claim.tokens if each.key in _TURNING} != {
        each.key for each in theirs.tokens if each.key in _TURNING
    }:
        return False
    # 未经同意不得转租 and 转租须经同意 differ by two.
    if any(
        each.key == token.key and bool(each.negator) == bool(token.negator)
        for other in c.nearby
        for each in other.statement.content
        if other.chunk.provision == spot.sentence.chunk.provision and c.outranks(token, Spot(other, each), spot, -0.8)
    ):
        return False
    touched = [clause for clause in theirs.clauses if clause is spot.clause or share_present(clause, [c.claim]) >= 0.5]
    stated = sum(each in negators(theirs) for clause in touched for each in clause)
    return abs(len(negators(c.claim)) - stated) == 1 and not (theirs.of_kind("bound") and not c.claim.of_kind("bound"))


def is_case(clause: list[Token], statement: Statement) -> bool:
    is_followed = clause is not statement.clauses[-1]
    return any(token.key == "if" and token.text != "经" for token in clause[:2]) or (
        is_followed and clause[-1].text == "的"
    )


def _waived(c: Comparison) -> Iterator[Finding]:
    """The claim says that something is not needed, where the source forbids acting without it."""
    for negator in negators(c.claim):
        if negator.key != "need_not" and (
            negator.text != "without" or any(t.key == "must_not" for t in c.claim.tokens)
        ):
            continue
        for token in _denied(c.claim, negator)[:4]:
            spot = c.aligned[token].spot if token in c.aligned else None
            lacking = spot.token.negator if spot else None
            if spot and lacking and lacking.text in ("未", "without") and "must_not" in spot.sentence.statement.keys:
                is_excepted = any(
                    each.key in ("unless", "but") for statement in c.evidence.statements for each in statement.tokens
                )
                stated = spot.sentence.statement.written(lacking, spot.token)
                yield c.finding(
                    "negation",
                    [negator, token],
                    _WAIVED,
                    spot,
                    stated=stated,
                    sure=not is_excepted and len(negators(c.claim)) == 1,
                )
                return


def _added(c: Comparison) -> Iterator[Finding]:
    for negator in negators(c.claim):
        denied = _denied(c.claim, negator)[:2]
        matches = [(token, c.aligned[token]) for token in denied if token in c.aligned]
        if not matches or matches[0][0] is not denied[0] or matches[0][1].affinity < 0.4:
            continue
        twins = c.spots(lambda token: token.key == denied[0].key)  # noqa: B023
        negated = c.best(denied[0], [spot for spot in twins if _is_negated(spot)])
        if not (negated and negated.affinity > matches[0][1].affinity - 0.5):
            yield c.finding(
                "negation",
                [negator, denied[0]],
                _ADDED,
                matches[0][1].spot,
                sure=_is_plain_flip(c, denied[0], matches[0][1].spot),
            )


def _lost(c: Comparison) -> Iterator[Finding]:
    for token, match in c.aligned.items():
        spot = match.spot
        statement, negator = spot.sentence.statement, spot.token.negator
        if negator is None or token.kind != "word" or match.affinity < 0.4 or negator not in negators(statement):
            continue
        if spot.token not in _denied(statement, negator)[:1] or _is_negated_at_a_distance(c.claim, token):
            continue
        plain = c.best(token, c.spots(lambda other: other.key == token.key and not other.negator))  # noqa: B023
        if not (plain and plain.affinity > match.affinity - 0.5):
            yield c.finding(
                "negation",
                [token],
                _LOST,
                spot,
                stated=statement.written(negator, spot.token),
                sure=_is_plain_flip(c, token, spot),
            )


def check_reply(c: Comparison) -> Iterator[Finding]:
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
    if is_opposed:
        sure = not own and len(c.evidence.core[0].statement.clauses) == 1
        yield c.finding("negation", c.assertion.reply_span, _REPLY, spots[0], sure=sure)


def governs_outcome(spot: Spot) -> bool:
    return bool(spot.token.force or spot.token.negator)
