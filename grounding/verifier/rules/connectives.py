"""Both is not either."""

from collections.abc import Iterator

from grounding.verifier.comparison import Comparison
from grounding.verifier.language.statement import Statement, Token
from grounding.verifier.verdict import Finding
from ingestion.reading.bilingual import Bilingual

_CHANGED = Bilingual(
    "回答写的是“{words}”，原文是“{stated}”：“{passage}”",
    'The answer says "{words}"; the source says "{stated}": "{passage}"',
)


def _joined(statement: Statement, connective: Token) -> tuple[set[str], set[str]]:
    content, place = statement.content, connective.place
    return {token.key for token in content[max(place - 2, 0) : place]}, {
        token.key for token in content[place : place + 2]
    }


def check(c: Comparison) -> Iterator[Finding]:
    spots = c.spots(lambda token: token.kind == "connective", c.evidence.core)
    for token in c.claim.of_kind("connective"):
        left, right = _joined(c.claim, token)
        between = [
            spot
            for spot in spots
            for theirs in [_joined(spot.sentence.statement, spot.token)]
            if (left & theirs[0] and right & theirs[1]) or (left & theirs[1] and right & theirs[0])
        ]
        if not between or any(spot.token.key == token.key for spot in between):
            continue
        c.signal("connective_changed", 1)
        # Under a negation, and in a list of what is allowed or included, the two words say the same.
        spot = between[0]
        is_loose = any(each.negator for each in (token, spot.token)) or (
            token.key == "and" and token.text not in ("且", "并且", "并", "同时") and not _is_duty(token)
        )
        is_choice = "whichever" in c.claim.text or "between" in spot.sentence.statement.text
        if not is_loose:
            yield c.finding(
                "connective", [token], _CHANGED, spot, replace=True, sure=not is_choice and c.closeness(token) > 0.7
            )


def _is_duty(token: Token) -> bool:
    return bool(token.force and token.force.key == "must")
