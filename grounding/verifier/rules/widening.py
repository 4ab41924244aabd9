"""A claim may not say all, always or regardless where the source sets limits."""

from collections.abc import Iterator

from grounding.verifier.comparison import Comparison
from grounding.verifier.language.statement import Token
from grounding.verifier.matching import Spot, best_presence
from grounding.verifier.verdict import Finding
from ingestion.reading.bilingual import Bilingual

_WIDENED = Bilingual("“{words}”超出了原文的范围：“{passage}”", '"{words}" goes further than the source: "{passage}"')
_NARROWED = Bilingual(
    "“{words}”没有依据，原文并未作此限定：“{passage}”", 'The source does not limit this as "{words}" does: "{passage}"'
)


def check(c: Comparison) -> Iterator[Finding]:
    stated = {spot.token.key for spot in c.spots(lambda token: token.kind in ("widening", "limiting"))}
    for token in c.claim.of_kind("widening"):
        if token.negator and token.key != "regardless":
            continue
        is_new = token.key not in stated
        c.signal(f"widened_{token.key}", 1 if is_new else 0.3)
        heads = [other for other in c.claim.after(token) if other.kind in ("word", "party")][:3]
        limit = next(filter(None, (_lost_limit(c, head) for head in heads)), None) if token.key == "all" else None
        c.signal("limit_dropped", bool(limit))
        if limit and is_new:
            yield c.finding("widening", [token, *heads[:1]], _WIDENED, limit)
        elif token.key == "regardless" and is_new and any(c.found[head] < 0.5 for head in heads):
            yield c.finding("widening", [token, *heads], _WIDENED)
    c.signal("only_added", "only" in c.claim.keys and "only" not in stated)
    c.signal("only_dropped", "only" in stated and "only" not in c.claim.keys)
    for token in c.claim.of_kind("word"):
        c.signal("modifier_dropped", bool(token in c.aligned and _modifier(c, c.aligned[token].spot)) * 0.5)


def _lost_limit(c: Comparison, head: Token) -> Spot | None:
    """The word that narrows `head` in the source, where the answer lacks it: the 合理 of 合理费用."""
    match = c.aligned.get(head)
    return _modifier(c, match.spot) if match else None


def _modifier(c: Comparison, spot: Spot) -> Spot | None:
    before = [token for token in spot.sentence.statement.before(spot.token) if token.key != "of"][:1]
    is_lost = before and before[0].kind == "word" and best_presence(before[0], c.told) < 0.5
    return Spot(spot.sentence, before[0]) if is_lost else None
