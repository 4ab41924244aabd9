"""Tells when a claim is a plain copy of its source, which no model need read."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise

from grounding.verifier.answer.claims import Span
from grounding.verifier.checks.quotation_search import Place, places
from grounding.verifier.governing.sentences import Sentence
from grounding.verifier.governing.source import Source
from grounding.verifier.language.parsed_text import ParsedText
from grounding.verifier.language.tokens import Token
from grounding.verifier.language.wordlists import load, pattern, phrases

_SYMBOL = re.compile(r"[^\w\s,;:.!。、()\"'%‰$¥/-]")
_RESTATED = pattern("restated")
_PLAIN_FORCES = frozenset(phrases(load("terms")["plain_forces"]))


def exact_copies(
    claim: ParsedText, quotations: Mapping[Span, list[Place]], sources: Sequence[Source]
) -> list[list[Sentence]]:
    """Each run of whole sentences that the claim repeats word for word, bare or as one quotation."""
    start, end = claim.span(claim.tokens[0], claim.tokens[-1]) if claim.tokens else (0, 0)
    # The claim has lost its list marks; a quotation keeps them.
    quoted = [found for (first, last), found in quotations.items() if first <= start and end <= last]
    return [
        place.sentences
        for place in (quoted[0] if quoted else places(claim.raw, sources))
        if place.is_whole and not place.sentences[0].continues
    ]


def restates(claim: ParsedText, sentence: Sentence) -> bool:
    """Whether the claim is the sentence after its lead-ins, but for the form of its values, names and force."""
    parsed_texts = [each.parsed for each in (*sentence.lead_ins, sentence)]
    if (
        sentence.is_heading
        or sentence.introduces
        or sentence.continues
        or not claim.tokens
        or not claim.keys <= {key for each in parsed_texts for key in each.keys}
    ):
        return False
    if not set(_SYMBOL.findall(claim.text)) <= {
        symbol for each in parsed_texts for symbol in _SYMBOL.findall(each.text)
    }:
        return False
    return _forms(claim) == [form for parsed in parsed_texts for form in _forms(parsed)]


def _forms(parsed: ParsedText) -> list[tuple[bool, str]]:
    """For each token, whether a break comes before it, and what must stay the same."""
    # 伍佰万元（500万元） says 500万元 once.
    repeated = [
        range(first.end, second.end)
        for first, second in pairwise(parsed.values)
        if first.key == second.key and _RESTATED.fullmatch(parsed.text, first.end, second.start)
    ]
    breaks = [True, *(first.segment != second.segment for first, second in pairwise(parsed.tokens))]
    return [
        (is_break, _form(token))
        for is_break, token in zip(breaks, parsed.tokens, strict=False)
        if not any(token.start in span for span in repeated)
    ]


def _form(token: Token) -> str:
    return token.key if token.kind in ("value", "party", "rate") or token.text in _PLAIN_FORCES else token.text
