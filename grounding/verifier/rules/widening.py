"""A claim may not say all, always or regardless where the source sets limits."""

from collections.abc import Iterator

from grounding.verifier.comparison import Comparison
from grounding.verifier.language.tokens import Token
from grounding.verifier.matching import Spot, best_presence
from grounding.verifier.verdict import Finding
from ingestion.reading.bilingual import Bilingual

_WIDENED = Bilingual("“{words}”超出了原文的范围：“{passage}”", '"{words}" goes further than the source: "{passage}"')


def check(c: Comparison) -> Iterator[Finding]:
    for token in c.claim.of_kind("widening"):
        if (not token.negator or token.key == "regardless") and not c.claim.text.startswith("一方", token.end):
            yield from _check_word(c, token)
    c.signal("only_added", "only" in c.claim.keys and "only" not in c.evidence.keys)
    c.signal("only_dropped", "only" in c.evidence.keys and "only" not in c.claim.keys)
    said = c.claim.keys | c.question.keys
    content = c.main.statement.content
    lost = [
        word
        for word, head in zip(content, content[1:], strict=False)
        if word.key not in said
        and head.key in c.claim.keys
        and word.kind == head.kind == "word"
        and word.segment == head.segment
    ]
    c.signal("modifier_dropped", sum(best_presence(word, c.told) < 0.5 for word in lost) / 3)


def _check_word(c: Comparison, token: Token) -> Iterator[Finding]:
    is_new = token.key not in c.evidence.keys
    c.signal(f"widened_{token.key}", 1 if is_new else 0.3)
    heads = [other for other in c.claim.after(token) if other.kind in ("word", "party")][:3]
    limit = next(filter(None, (_lost_limit(c, head) for head in heads)), None) if token.key == "all" else None
    if limit:
        # 全部房款 often only spells out what the source implies.
        is_idle = token.text.startswith("全")
        yield c.finding(
            "widening", [token, *heads[:1]], _WIDENED, limit, sure=is_new and not is_idle and c.closeness(token) >= 0.7
        )
    elif waived := _waived_limit(c, token):
        yield c.finding("widening", c.claim.clauses[token.clause], _WIDENED, waived)
    elif is_new and token.key != "enough":
        yield c.finding("widening", [token, *heads], _WIDENED, sure=False)


def _waived_limit(c: Comparison, token: Token) -> Spot | None:
    """不论合理与否 and "licensed or not" waive a word on which the source insists."""
    if token.text not in ("与否", "or not") or "regardless" in c.evidence.keys:
        return None
    word = next((other for other in c.claim.before(token) if other.kind == "word"), None)
    return c.aligned(word) if word else None


def _lost_limit(c: Comparison, head: Token) -> Spot | None:
    """The word that narrows `head` in the source, where the answer lacks it: the 合理 of 合理费用."""
    spot = c.aligned(head)
    before = [token for token in spot.statement.before(spot.token) if token.key != "of"] if spot else []
    is_lost = before and before[0].kind == "word" and best_presence(before[0], c.told) < 0.5
    # In English, a word that follows another is more likely a verb than a limit: "a process requesting information".
    is_no_limit = len(before) > 1 and (
        before[1].key == "all" or (before[0].text.endswith("ing") and before[1].kind == "word")
    )
    return Spot(spot.sentence, before[0]) if spot and is_lost and not is_no_limit else None
