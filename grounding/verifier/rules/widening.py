"""A claim may not say all, always or regardless where the source sets limits."""

from collections.abc import Iterator

from grounding.verifier.comparison import Comparison
from grounding.verifier.language.statement import Token
from grounding.verifier.matching import Spot, best_presence
from grounding.verifier.verdict import Finding
from ingestion.reading.bilingual import Bilingual

_WIDENED = Bilingual("“{words}”超出了原文的范围：“{passage}”", '"{words}" goes further than the source: "{passage}"')


def check(c: Comparison) -> Iterator[Finding]:
    stated = {spot.token.key for spot in c.spots(lambda token: token.kind in ("widening", "limiting"))}
    for token in c.claim.of_kind("widening"):
        if token.negator and token.key != "regardless":
            continue
        is_new = token.key not in stated
        c.signal(f"widened_{token.key}", 1 if is_new else 0.3)
        heads = [other for other in c.claim.after(token) if other.kind in ("word", "party")][:3]
        limit = next(filter(None, (_lost_limit(c, head) for head in heads)), None) if token.key == "all" else None
        if limit and not _is_universal(limit):
            sure = (
                is_new
                and c.closeness(token) >= 0.7
                and not token.text.startswith("全")
                and not c.claim.text.startswith("一方", token.end)
            )
            yield c.finding("widening", [token, *heads[:1]], _WIDENED, limit, sure=sure)
        elif waived := _waived_limit(c, token):
            yield c.finding("widening", c.claim.clauses[token.clause], _WIDENED, waived)
        elif is_new and token.key != "enough":
            yield c.finding("widening", [token, *heads], _WIDENED, sure=False)
    c.signal("only_added", "only" in c.claim.keys and "only" not in stated)
    c.signal("only_dropped", "only" in stated and "only" not in c.claim.keys)
    lost = [token for token in c.claim.of_kind("word") if token in c.aligned and _modifier(c, c.aligned[token].spot)]
    c.signal("modifier_dropped", len(lost) / 3)


def _is_universal(limit: Spot) -> bool:
    return any(token.key == "all" for token in limit.sentence.statement.before(limit.token)[:1])


def _waived_limit(c: Comparison, token: Token) -> Spot | None:
    """不论合理与否 and "licensed or not" waive a word on which the source insists."""
    if token.text not in ("与否", "or not") or any(
        "regardless" in statement.keys for statement in c.evidence.statements
    ):
        return None
    word = next((other for other in c.claim.before(token) if other.kind == "word"), None)
    return c.aligned[word].spot if word in c.aligned else None


def _lost_limit(c: Comparison, head: Token) -> Spot | None:
    """The word that narrows `head` in the source, where the answer lacks it: the 合理 of 合理费用."""
    match = c.aligned.get(head)
    return _modifier(c, match.spot) if match else None


def _modifier(c: Comparison, spot: Spot) -> Spot | None:
    before = [token for token in spot.sentence.statement.before(spot.token) if token.key != "of"][:1]
    is_lost = before and before[0].kind == "word" and best_presence(before[0], c.told) < 0.5
    return Spot(spot.sentence, before[0]) if is_lost else None
