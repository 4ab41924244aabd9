"""A source's words and figures must agree. Under a strict policy, a value must be written as the source writes it."""

import re
from collections.abc import Iterator
from itertools import pairwise

from core.bilingual import Bilingual
from grounding.verifier.checks.comparison import Comparison
from grounding.verifier.checks.word_presence import Spot
from grounding.verifier.language.parsed_text import ParsedText
from grounding.verifier.language.tokens import Token
from grounding.verifier.language.wordlists import pattern
from grounding.verifier.verdict import Finding

_CONFLICT = Bilingual(
    "“{words}”无法确认，原文的大小写不一致：“{passage}”",
    '"{words}" cannot be confirmed, because the source\'s words and figures disagree: "{passage}"',
)
_FORM = Bilingual("“{words}”须照原文写作“{stated}”。", '"{words}" must be written as in the source: "{stated}".')
_RESTATED = pattern("restated")


def check(c: Comparison) -> Iterator[Finding]:
    for token in c.claim.values:
        if not (same := c.stated(token)):
            continue
        if (token.value and token.value.disputed) or _is_disputed(same):
            yield c.finding("value_conflict", [token], _CONFLICT, same)
        elif c.policy.source_numerals and not any(_is_same_form(token, other) for other in same.parsed.values):
            yield c.finding("numeral_form", [token], _FORM, same, replace=True)


def _is_same_form(token: Token, stated: Token) -> bool:
    """500万元 is the form of 人民币500万元整, and "30 days" that of "thirty (30) days"."""
    is_equal = token.value and stated.value and token.value.follows_from(stated.value)
    forms = stated.text, re.sub("[()]", "", stated.text), re.sub(r" ?\(.*\)", "", stated.text)
    return bool(is_equal) and any(token.text in form for form in forms)


def _is_disputed(spot: Spot) -> bool:
    pairs = [pair for pair in pairwise(spot.parsed.values) if spot.token in pair]
    return bool(spot.token.value and spot.token.value.disputed) or any(_disagree(spot.parsed, *pair) for pair in pairs)


def _disagree(parsed: ParsedText, first: Token, second: Token) -> bool:
    if not (first.value and second.value and _RESTATED.fullmatch(parsed.text, first.end, second.start)):
        return False
    in_figures = [bool(re.search(r"\d", token.text)) for token in (first, second)]
    units = {first.value.unit, second.value.unit} - {""}
    is_restated = "写" in parsed.text[first.end : second.start] or first.value.dimension in ("money", "ratio")
    return (
        is_restated
        and in_figures[0] != in_figures[1]
        and len(units) < 2
        and not (first.value.follows_from(second.value) or second.value.follows_from(first.value))
    )
