"""Must, may, must not and need not are four different things."""

from collections.abc import Iterator

from grounding.verifier.comparison import Comparison
from grounding.verifier.language.statement import Statement, Token
from grounding.verifier.matching import Spot
from grounding.verifier.verdict import Finding
from ingestion.reading.bilingual import Bilingual

_CHANGED = Bilingual(
    "回答写的是“{words}”，原文是“{stated}”：“{passage}”",
    'The answer says "{words}"; the source says "{stated}": "{passage}"',
)
_CLAIMING = frozenset({"请求", "取得", "收到", "拿", "享有", "request", "receiv", "obtain", "recov", "claim", "requir"})


def strength(statement: Statement, force: Token) -> str:
    """The force with its negation and its limits: "no party may" is must not, and 只可 is must."""
    if force.key in ("must_not", "need_not"):
        return force.key
    before = statement.before(force)
    if before and any(token.negates for token in (before if force.text.isascii() else before[:1])):
        return "must_not" if force.key == "may" or force.text in ("shall", "应", "应当") else "need_not"
    following = statement.after(force)[:1]
    if force.key == "may" and any(token.key == "only" for token in (*before[:1], *following)):
        return "only"
    return force.key


def governing(spot: Spot) -> Spot | None:
    """The force that governs a word: in its own clause, or carried over from the clause or lead-in before."""
    if spot.token.force:
        return Spot(spot.sentence, spot.token.force)
    statement = spot.sentence.statement
    clause = statement.clauses[spot.token.clause]
    if clause[0].kind == "connective" and spot.token.clause:
        return governing(Spot(spot.sentence, statement.clauses[spot.token.clause - 1][-1]))
    return None


def check(c: Comparison) -> Iterator[Finding]:
    stated = {strength(spot.sentence.statement, spot.token) for spot in c.spots(lambda token: token.kind == "force")}
    for force in c.claim.of_kind("force"):
        mine = strength(c.claim, force)
        governed = [token for token in c.claim.content if token.force is force and token.kind != "party"]
        votes: dict[str, list[Spot]] = {}
        for token in [token for token in governed if token in c.aligned][:3]:
            ruler = governing(c.aligned[token].spot)
            votes.setdefault(strength(ruler.sentence.statement, ruler.token) if ruler else "", []).append(
                ruler or c.aligned[token].spot
            )
        if mine not in stated:
            c.signal(f"{mine}_unmatched", 1)
        opposite = {"must": "may", "may": "must", "must_not": "need_not", "need_not": "must_not"}.get(mine, "-")
        if mine in votes or opposite not in votes:
            c.signal("force_opposed", 0.5 * (mine not in stated and opposite in stated))
            continue
        c.signal("force_opposed", 1)
        # One side's duty is the other's right to claim.
        is_turned = any(token.key in _CLAIMING for token in (*governed[:3], *_governed(votes[opposite][0])[:3]))
        is_limited = mine == "may" and any(token.text in ("才", "只", "only", "方") for token in c.claim.tokens)
        if not is_turned and not is_limited:
            yield c.finding("force", [force], _CHANGED, votes[opposite][0], replace=True)


def _governed(force: Spot) -> list[Token]:
    return [token for token in force.sentence.statement.content if token.force is force.token]
