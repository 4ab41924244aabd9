"""Comparing a claim with other words: a reviewer's version of it, or a passage that it might cite."""

import re
from collections.abc import Iterable
from functools import lru_cache

from rapidfuzz.distance import Indel

from core.caches import forget_on_purge
from grounding.verifier.answer.claims import Claim
from grounding.verifier.language.lexicon import OPERATIVE
from grounding.verifier.language.parsed_text import ParsedText
from grounding.verifier.verdict import ClaimResult

# A word or a number changes as a whole; Chinese changes by the character.
TOKEN = re.compile(r"[A-Za-z]+|\d+(?:[.,]\d+)*|.", re.DOTALL)
SUBSTANTIAL = ("value", "rate", "party", "force", "negation", "limit")
# A passage with less than this share of a claim's words was only the nearest that the verifier could find.
BEARING = 0.3


@lru_cache(maxsize=2048)
def _parsed(text: str) -> ParsedText:
    return ParsedText(text)


forget_on_purge(_parsed.cache_clear)


def substance(text: str) -> list[str]:
    """Its values, dates, parties and legal effects, in order."""
    return [token.key for token in _parsed(text).tokens if token.kind in SUBSTANTIAL or token.key in OPERATIVE]


def values_in(text: str) -> set[str]:
    return {token.key for token in _parsed(text).values}


def share_found(text: str, within: str) -> float:
    """The share of the text's telling words that are in the other. Parties are in every clause, so do not count."""
    words = {token.key for token in _parsed(text).content if token.kind != "party"}
    return len(words & _parsed(within).keys) / max(len(words), 1)


def bears_on(passage: str, claim: str) -> bool:
    return bool(values_in(claim) & values_in(passage)) or share_found(claim, passage) >= BEARING


def as_read(claim: ClaimResult, written: Iterable[Claim]) -> list[str]:
    """The parser reads a claim together with its lead-in, its table's header and the headings above it."""
    return [each.context + each.text for each in written if each.start < claim.end and claim.start < each.end]


def changes(old: str, new: str) -> list[tuple[str, str]]:
    """Runs of text, each marked equal, delete or insert. What went comes before what took its place."""
    before, after = TOKEN.findall(old), TOKEN.findall(new)
    runs, i, j = [], 0, 0
    for block in Indel.opcodes(before, after).as_matching_blocks():
        runs += [("delete", before[i : block.a]), ("insert", after[j : block.b])]
        i, j = block.a + block.size, block.b + block.size
        runs.append(("equal", before[block.a : i]))
    return [(tag, "".join(tokens)) for tag, tokens in runs if tokens]
