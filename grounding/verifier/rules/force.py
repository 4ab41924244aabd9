"""Must, may, must not and need not are four different things."""

from collections.abc import Iterator

from grounding.verifier.comparison import Comparison
from grounding.verifier.language.statement import Statement, Token
from grounding.verifier.matching import Spot, share_present
from grounding.verifier.verdict import Finding
from ingestion.reading.bilingual import Bilingual

_CHANGED = Bilingual(
    "回答写的是“{words}”，原文是“{stated}”：“{passage}”",
    'The answer says "{words}"; the source says "{stated}": "{passage}"',
)
_OPPOSITES = {
    "must": ("may", "need_not", "must_not"),
    "may": ("must", "must_not"),
    "must_not": ("need_not", "may", "must"),
    "need_not": ("must_not", "must"),
}
_AUTOMATIC = ("自动", "automatically")
_CLAIMING = frozenset({"请求", "取得", "收到", "拿", "享有", "request", "receiv", "obtain", "recov", "claim", "requir"})


def strength(statement: Statement, force: Token) -> str:
    """The force with its negation and its limits: "no party may" is must not, and 只可 is must."""
    if force.key in ("must_not", "need_not"):
        return force.key
    before = statement.before(force)
    if force.text == "should" and not before:
        return "if"
    if before and any(token.negates for token in (before if force.text.isascii() else before[:1])):
        return "must_not" if force.key == "may" or force.text in ("shall", "应", "应当") else "need_not"
    following = statement.after(force)[:1]
    if any(token.kind == "negation" and token.text in ("不", "no") for token in statement.after(force)[:2]):
        return "need_not" if force.key == "may" else "must_not"
    if force.key == "may" and any(token.key == "only" for token in (*before[:1], *following)):
        return "only"
    return force.key


def governor(statement: Statement, token: Token) -> Token | None:
    """The force over a word: in its own clause, or carried on from a clause that it continues or interrupts."""
    if token.force or not token.clause:
        return token.force
    clause = statement.clauses[token.clause]
    if clause[0].kind == "connective":
        return governor(statement, statement.clauses[token.clause - 1][-1])
    previous = statement.clauses[token.clause - 1][-1]
    if previous.force and (previous.kind in ("order", "limit") or previous.text == "时"):
        return previous.force
    # "shall, on written request, deliver"
    dangling = [
        each[-1] for each in statement.clauses[max(token.clause - 3, 0) : token.clause] if each[-1].kind == "force"
    ]
    return dangling[0] if dangling and clause[0].kind != "condition" else None


def governing(spot: Spot) -> Spot | None:
    if force := governor(spot.sentence.statement, spot.token):
        return Spot(spot.sentence, force)
    lead_in = spot.sentence.lead_in
    forces = (
        [token for token in lead_in.statement.clauses[-1] if token.kind == "force"]
        if lead_in and lead_in.statement.tokens
        else []
    )
    is_case = spot.sentence.statement.tokens[-1].text == "的"
    return Spot(lead_in, forces[-1]) if lead_in and forces and not is_case else None


def check(c: Comparison) -> Iterator[Finding]:
    stated = {strength(spot.sentence.statement, spot.token) for spot in c.spots(lambda token: token.kind == "force")}
    yield from _check_automatic(c)
    for force in c.claim.of_kind("force"):
        mine = strength(c.claim, force)
        governed = [token for token in c.claim.content if governor(c.claim, token) is force and token.kind != "party"]
        votes: dict[str, list[Spot]] = {}
        for token in [token for token in governed if token in c.aligned][:4]:
            spot = c.aligned[token].spot
            if ruler := governing(spot):
                votes.setdefault(strength(ruler.sentence.statement, ruler.token), []).append(ruler)
        c.signal(f"{mine}_unmatched", mine not in stated)
        opposed = [ruler for other in _OPPOSITES.get(mine, ()) for ruler in votes.get(other, ())]
        if len(opposed) <= len(votes.get(mine, ())):
            c.signal("force_opposed", mine not in stated and _OPPOSITES.get(mine, "-")[0] in stated)
            continue
        yield c.finding(
            "force", [force], _CHANGED, opposed[0], replace=True, sure=_is_plain(c, force, governed, opposed[0])
        )


def _check_automatic(c: Comparison) -> Iterator[Finding]:
    """What the source leaves to a party's choice does not happen by itself."""
    for token in c.claim.tokens:
        if token.text in _AUTOMATIC and not any(
            word in each.text for word in _AUTOMATIC for each in c.evidence.statements
        ):
            near = [
                word
                for word in c.claim.clauses[token.clause]
                if word in c.aligned and abs(word.place - token.place) < 3
            ]
            rulers = [ruler for word in near if (ruler := governing(c.aligned[word].spot))]
            if rulers and not token.negator and all(ruler.token.key == "may" for ruler in rulers):
                yield c.finding("force", [token], _CHANGED, rulers[0])


def _is_plain(c: Comparison, force: Token, governed: list[Token], ruler: Spot) -> bool:
    """Whether the two forces govern the same act, with nothing that could turn one into the other."""
    theirs = [
        token for token in ruler.sentence.statement.content if token.force is ruler.token and token.kind != "party"
    ]
    mine_keys, their_keys = ({token.key for token in side[:3]} for side in (governed, theirs))
    # One side's duty is the other's right to claim.
    if (mine_keys ^ their_keys) & _CLAIMING or share_present(governed[:5], [ruler.sentence.statement]) < 0.6:
        return False
    if not mine_keys & their_keys or c.closeness(force) < 0.6:
        return False
    strengths = {strength(c.claim, force), strength(ruler.sentence.statement, ruler.token)}
    has_both = any(
        strength(c.claim, other) in strengths
        for other in c.claim.of_kind("force")
        if strength(c.claim, other) != strength(c.claim, force)
    )
    if strengths in ({"must", "may"}, {"must_not", "need_not"}):
        is_limited = any(token.text in ("才", "只", "only", "方可", "才能") for token in c.claim.tokens)
        return not is_limited and not (
            has_both and ruler.token.key in {each.key for each in c.claim.clauses[force.clause - 1]}
        )
    # 未经同意不得转租 allows 经同意可以转租.
    return not has_both and c.closeness(force) >= 0.8 and _hedges(c.claim) == _hedges(ruler.sentence.statement)


def _hedges(statement: Statement) -> tuple[int, bool]:
    negations = sum(token.kind == "negation" for token in statement.tokens)
    return negations % 2, any(
        token.key in ("unless", "but", "only", "if") or token.kind == "bound" for token in statement.tokens
    )
