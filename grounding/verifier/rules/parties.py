"""Each party must play the part that the source gives it."""

from collections.abc import Iterator

from grounding.verifier.comparison import Comparison
from grounding.verifier.language.statement import Statement, Token
from grounding.verifier.matching import Spot
from grounding.verifier.verdict import Finding
from ingestion.reading.bilingual import Bilingual

_SWAPPED = Bilingual(
    "回答写的是“{words}”，原文此处是“{stated}”：“{passage}”",
    'The answer has "{words}" where the source has "{stated}": "{passage}"',
)
_REACH = 6


def check(c: Comparison) -> Iterator[Finding]:
    spots = c.spots(lambda token: token.kind == "party")
    for token in c.claim.of_kind("party"):
        part = _part(c, token)
        scored = [(_likeness(c, part, spot), spot) for spot in spots]
        same = max((score for score, spot in scored if spot.token.key == token.key), default=None)
        rivals = [
            (score, spot) for score, spot in scored if spot.token.key != token.key and not _is_beside(c, token, spot)
        ]
        if same is None:
            c.signal("party_unmatched", 1)
        if not rivals:
            continue
        score, spot = max(rivals, key=lambda pair: pair[0])
        lead = score - (same or 0)
        c.signal("party_rival", lead / 2)
        is_known = token.key in spot.sentence.source.cast.parties or any(
            token.key in sentence.statement.keys for sentence in c.nearby
        )
        if lead > (0.8 if is_known else 1.6):
            yield c.finding("party", [token], _SWAPPED, spot, replace=lead > 1.5)


def _is_beside(c: Comparison, token: Token, spot: Spot) -> bool:
    """Whether the source lists the two together, as in 被保险人或者受益人."""
    return token.key in {other.key for other in _listed_with(spot.sentence.statement, spot.token)}


def _listed_with(statement: Statement, party: Token) -> list[Token]:
    found = [party]
    for side in (statement.before(party), statement.after(party)):
        last = party
        for token in side:
            between = statement.text[min(last.end, token.end) : max(last.start, token.start)]
            if token.kind == "party" and between.strip(" ") in (
                "、",
                "/",
                "和",
                "及",
                "或",
                "或者",
                "and",
                "or",
                "and the",
                "or the",
            ):
                found.append(last := token)
            elif token.is_content:
                break
    return found


def role(statement: Statement, party: Token) -> str:
    """doer, receiver, owner, or an empty string where the grammar does not say."""
    group = _listed_with(statement, party)
    first, last = min(group, key=lambda token: token.start), max(group, key=lambda token: token.start)
    before = [token for token in statement.before(first) if token.text not in ("the", "a", "an")]
    after = statement.after(last)
    if after and after[0].key == "of" and after[0].text != "of":
        return "owner"
    if before and before[0].kind == "marker":
        return {"by": "doer", "to": "receiver", "of": "owner" if party.text.isascii() else ""}.get(before[0].key, "")
    if _is_passive(after):
        return "receiver"
    if (after and after[0].kind in ("force", "negation")) or not any(token.is_content for token in before):
        return "doer" if after else ""
    if before[0].kind == "condition":
        return "doer"
    return (
        "receiver"
        if before[0].kind == "word" and not (after and after[0].kind == "word" and not party.text.isascii())
        else ""
    )


def _is_passive(after: list[Token]) -> bool:
    words = [token.text for token in after[:4] if token.kind not in ("force", "negation")]
    if words[:1] == ["被"]:
        return True
    return (
        len(words) > 1 and words[0] in ("be", "is", "are", "was", "were") and words[1].endswith(("ed", "paid", "given"))
    )


def _neighbours(statement: Statement, party: Token) -> dict[str, float]:
    """The words that say what the party does, or what is done to it."""
    near: dict[str, float] = {}
    kind = role(statement, party)
    for token in statement.content:
        gap = token.place - party.place
        if token.kind == "party" or abs(gap) > _REACH:
            continue
        weight = 1 / (0.8 + 0.2 * abs(gap))
        if token.clause != party.clause:
            weight *= 0.6 if gap > 0 and kind == "doer" else 0.3
        elif gap < 0 and kind == "doer":
            weight *= 0.7
        for atom in token.atoms:
            near[atom] = max(near.get(atom, 0), weight * (1 if atom == token.key else 0.25))
    return near


def _part(c: Comparison, token: Token) -> tuple[str, dict[str, float]]:
    near = _neighbours(c.claim, token)
    if c.is_bare:
        near = {other.key: 0.8 for other in c.question.content if other.kind != "party"} | near
    return role(c.claim, token), near


def _likeness(c: Comparison, part: tuple[str, dict[str, float]], spot: Spot) -> float:
    kind, near = part
    statement = spot.sentence.statement
    theirs = _neighbours(statement, spot.token)
    shared = sum(weight * theirs.get(atom, 0) for atom, weight in near.items())
    other = role(statement, spot.token)
    return shared * (1 if kind == other else 0.3 if {kind, other} == {"doer", "receiver"} else 0.8)
