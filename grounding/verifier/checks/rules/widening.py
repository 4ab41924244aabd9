"""A claim may not say all, always or regardless where the source sets limits."""

from collections.abc import Iterator
from itertools import dropwhile, pairwise

from core.bilingual import Bilingual
from grounding.verifier.checks.comparison import Comparison
from grounding.verifier.checks.word_presence import Spot, best_presence
from grounding.verifier.language.lexicon import RESTRICTIVE
from grounding.verifier.language.tokens import Token
from grounding.verifier.thresholds import (
    CLOSE_FOR_ONE_WORD,
    FAINT_SIGNAL,
    FULL_SIGNAL_LOST_MODIFIERS,
    WIDENED_WORDS,
    WORD_IS_PRESENT,
)
from grounding.verifier.verdict import Finding

_WIDENED = Bilingual("“{words}”超出了原文的范围：“{passage}”", '"{words}" goes further than the source: "{passage}"')


def check(c: Comparison) -> Iterator[Finding]:
    for token in c.claim.of_kind("widening"):
        if (not token.negator or token.key == "regardless") and not c.claim.text.startswith("一方", token.end):
            yield from _check_word(c, token)
    c.signal("only_added", "only" in c.claim.keys and "only" not in c.evidence.keys)
    c.signal("only_dropped", "only" in c.evidence.keys and "only" not in c.claim.keys)
    lost = list(_lost_modifiers(c))
    c.signal("modifier_dropped", len(lost) / FULL_SIGNAL_LOST_MODIFIERS)
    for word, head in lost:
        if word.key in RESTRICTIVE and not c.is_bare:
            spot, mine = Spot(c.main, word), next(token for token in c.claim.content if token.key == head.key)
            if len(c.matches(mine)) > 1:
                continue
            # Leaving 书面 out of a duty understates it; leaving 严重 out of a condition overstates a right.
            is_condition = any(word in each.tokens for each in c.main.qualifiers) or head.negator or not head.force
            yield c.finding(
                "widening",
                [mine],
                _WIDENED,
                spot,
                sure=bool(is_condition) and c.is_verbatim,
            )


def _lost_modifiers(c: Comparison) -> Iterator[tuple[Token, Token]]:
    """Each word of the main sentence that the answer lacks, with the next word, which the claim has."""
    for word, head in pairwise(c.main.parsed.content):
        is_pair = word.kind == head.kind == "word" and word.segment == head.segment
        if is_pair and head.key in c.claim.keys and best_presence(word, c.told) < WORD_IS_PRESENT:
            yield word, head


def _check_word(c: Comparison, token: Token) -> Iterator[Finding]:
    is_new = token.key not in c.evidence.keys
    c.signal(f"widened_{token.key}", 1 if is_new else FAINT_SIGNAL)
    heads = [other for other in c.claim.after(token) if other.kind in ("word", "party")][:WIDENED_WORDS]
    limit = next(filter(None, (_lost_limit(c, head) for head in heads)), None) if token.key == "all" else None
    if limit:
        # 全部房款 often only spells out what the source implies.
        is_idle = token.text.startswith("全")
        yield c.finding(
            "widening",
            [token, *heads[:1]],
            _WIDENED,
            limit,
            sure=is_new and not is_idle and c.closeness(token) >= CLOSE_FOR_ONE_WORD,
        )
    elif waived := _waived_limit(c, token):
        yield c.finding("widening", c.claim.clauses[token.clause], _WIDENED, waived)
    elif is_new and token.key != "enough":
        yield c.finding("widening", [token, *heads], _WIDENED, sure=False)


def _waived_limit(c: Comparison, token: Token) -> Spot | None:
    """不论是否结清, 合理与否 and "licensed or not" waive a word on which the source insists."""
    if token.key != "regardless" or "regardless" in c.evidence.keys:
        return None
    following = c.claim.after(token)
    if token.text in ("与否", "or not"):
        side = c.claim.before(token)
    else:
        side = list(dropwhile(lambda each: each.text not in ("是否", "有没有", "有无", "whether"), following))
    word = next((other for other in side if other.kind == "word"), None)
    # Where the source has the word both ways, it may well not matter.
    matches = c.matches(word, c.evidence.core) if word else []
    return matches[0] if len({bool(match.token.negator) for match in matches}) == 1 else None


def _lost_limit(c: Comparison, head: Token) -> Spot | None:
    """The word that narrows `head` in the source, where the answer lacks it: the 合理 of 合理费用."""
    spot = c.aligned(head)
    before = [token for token in spot.parsed.before(spot.token) if token.key != "of"] if spot else []
    is_lost = before and before[0].kind == "word" and best_presence(before[0], c.told) < WORD_IS_PRESENT
    # In English, a word that follows another is more likely a verb than a limit: "a process requesting information".
    is_no_limit = len(before) > 1 and (
        before[1].key == "all" or (before[0].text.endswith("ing") and before[1].kind == "word")
    )
    return Spot(spot.sentence, before[0]) if spot and is_lost and not is_no_limit else None
