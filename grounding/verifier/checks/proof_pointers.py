"""A claim's provision numbers, titles, names and quotations must be those of its proof's lines."""

import re
from collections.abc import Iterator, Sequence

from core.bilingual import Bilingual
from grounding.verifier.answer.claims import Cited
from grounding.verifier.checks.comparison import Comparison
from grounding.verifier.checks.evidence import in_context
from grounding.verifier.checks.proof_types import Proof
from grounding.verifier.checks.rules import names, quotations
from grounding.verifier.governing.addresses import has_title, is_at
from grounding.verifier.governing.sentences import Sentence
from grounding.verifier.governing.source import short_title
from grounding.verifier.language.parsed_text import ParsedText
from grounding.verifier.language.references import Reference
from grounding.verifier.verdict import Finding

_ELSEWHERE = Bilingual("证明所引的原文不在“{words}”中。", 'The text that the proof rests on is not in "{words}".')
_CLAUSE_NUMBER = re.compile(r"(\d+(?:\.\d+)+)\s")


def check(c: Comparison, proof: Proof, claims: Sequence[Comparison]) -> Iterator[Finding]:
    for cited in _cited(c):
        is_repeated = any(
            each.reference == cited.reference and _is_borne_out(other, each.reference)
            for other in claims
            for each in _cited(other)
        )
        if not (is_repeated or (not c.evidence.core and _is_mentioned(cited.reference, c.facts))):
            yield c.finding("proof", cited.span, _ELSEWHERE)
    # Whether a quotation is exact does not depend on the proof, and the built-in prover's finding on that is final.
    yield from (finding for finding in quotations.check(c) if finding.rule == "cut_quotation")
    # A name in another language cannot be looked up in the source.
    if c.evidence.core and not c.is_translated and proof.basis != "no_assertion":
        unknown = (finding for finding in names.check(c) if not finding.by_model)
        yield from (each for each in unknown if not _abbreviates(c.answer[each.start : each.end], c.evidence.whole))


def _abbreviates(name: str, lines: Sequence[Sentence]) -> bool:
    """As IP does "intellectual property"."""
    initials = ("".join(word[0] for word in line.parsed.text.split()) for line in lines)
    return name.isupper() and any(name.lower() in each for each in initials)


def _cited(c: Comparison) -> list[Cited]:
    inside = [Cited(token.reference, c.claim.span(token)) for token in c.claim.tokens if token.reference]
    return [*c.written.cited, *inside]


def _is_borne_out(c: Comparison, reference: Reference) -> bool:
    lines = c.evidence.core
    if reference.title:
        is_asked_about = any(has_title(source, reference.title) for source in c.corpus.matter_sources)
        return is_asked_about or any(_has_title(line, reference.title) for line in lines)
    is_there = any(is_at(line, reference) or _stands_under(line, reference) for line in lines)
    return is_there or _is_mentioned(reference, [line.parsed for line in in_context(lines)])


def _stands_under(line: Sentence, reference: Reference) -> bool:
    """By the number that a reader sees last before it. One that opens a table's header starts no clause of its own."""
    for before in reversed(line.source.sentences[: line.index + 1]):
        if number := _CLAUSE_NUMBER.match(line.source.reading.text, before.chunk.start):
            return number[1] == ".".join(step.number for step in reference.steps)
        if before.is_heading or not before.shares_provision(line):
            break
    return False


def _has_title(line: Sentence, title: str) -> bool:
    """A document may name another, such as its annex. A law's title may stand inside another's, so marks are needed."""
    return has_title(line.source, title) or f"《{short_title(title)}》" in line.source.tight.text


def _is_mentioned(reference: Reference, texts: Sequence[ParsedText]) -> bool:
    keys = [token.key for text in texts for token in text.of_kind("reference")]
    # The 5.2 of "Section 5.1 or 5.2".
    keys += [f"§{token.text}" for text in texts if keys for token in text.values if "." in token.text]
    return any(f"{key}.".startswith(f"{reference.key}.") for key in keys)
