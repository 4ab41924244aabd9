"""Tells when a claim is a plain copy of its source, which no model need read."""

from collections.abc import Sequence
from itertools import pairwise

from grounding.verifier.language.statement import Statement
from grounding.verifier.language.tokens import Token
from grounding.verifier.language.wordlists import load, phrases
from grounding.verifier.quoting import places
from grounding.verifier.sentences import Sentence
from grounding.verifier.source import Source

_PLAIN_FORCES = frozenset(phrases(load("terms")["plain_forces"]))


def exact_copies(claim: Statement, sources: Sequence[Source]) -> list[list[Sentence]]:
    """Each run of whole sentences that the claim repeats word for word."""
    return [place.sentences for place in places(claim.raw, sources) if place.is_whole]


def restates(claim: Statement, sentence: Sentence) -> bool:
    """Whether the claim is the sentence after its lead-ins, but for the form of its values, names and force."""
    statements = [each.statement for each in (*sentence.lead_ins, sentence)]
    if sentence.is_heading or sentence.introduces or len(claim.tokens) != sum(len(each.tokens) for each in statements):
        return False
    return bool(claim.tokens) and _forms(claim) == [form for statement in statements for form in _forms(statement)]


def _forms(statement: Statement) -> list[tuple[bool, str]]:
    """For each token, whether a break comes before it, and what must stay the same."""
    breaks = [True, *(first.segment != second.segment for first, second in pairwise(statement.tokens))]
    return list(zip(breaks, map(_form, statement.tokens), strict=False))


def _form(token: Token) -> str:
    return token.key if token.kind in ("value", "party", "rate") or token.text in _PLAIN_FORCES else token.text
