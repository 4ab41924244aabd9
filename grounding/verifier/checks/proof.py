"""Code's check of proofs that someone else wrote. It trusts the choice of lines, and nothing else."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from core.bilingual import Bilingual
from grounding.verifier.answer.guard import asserted_in_heading, asserted_words
from grounding.verifier.checks import governed, proof_absence, proof_pointers
from grounding.verifier.checks.comparison import Comparison
from grounding.verifier.checks.evidence import Evidence, support
from grounding.verifier.checks.proof_types import PROOF_WORDS, Proof
from grounding.verifier.checks.proof_values import Accounts
from grounding.verifier.checks.rules import conditions, numerals, starting_points, values
from grounding.verifier.governing.sentences import Sentence
from grounding.verifier.governing.source import Source
from grounding.verifier.language.parsed_text import ParsedText
from grounding.verifier.language.wordlists import pattern
from grounding.verifier.verdict import Basis, Finding, Step

logger = logging.getLogger(__name__)

_RELIABLE = {"source": ("value_field", "starting_point", "condition"), "calculated": ("value_field",)}
# A doubt of this kind that arises from the proof's own lines is not one that the proof has settled.
_ABOUT_LINES = ("amended", "doubtful_source")

_BROKEN = Bilingual("核对证明时出错（{cause}）。", "The proof could not be checked ({cause}).")
_NO_LINES = Bilingual("“{words}”的证明没有指出原文。", 'The proof of "{words}" points to no text of the documents.')
_NOT_SAID = Bilingual("原文没有“{words}”的意思：“{passage}”", 'The source does not say "{words}": "{passage}"')
_ASSERTS = Bilingual(
    "“{words}”涉及权利、义务或法律后果，需要原文依据。",
    '"{words}" speaks of a right, a duty or a legal effect, and so needs a source.',
)


@dataclass(frozen=True)
class Checked:
    """A proof as code found it. With no findings, it stands."""

    comparison: Comparison  # the claim beside the proof's lines
    basis: Basis
    steps: tuple[Step, ...]
    findings: list[Finding]
    other_results: Sequence[Finding] = ()  # those of its findings that speak against the claim, whoever proves it


def check_proofs(claims: Sequence[Comparison], proofs: Sequence[Proof], read_whole: Sequence[Source]) -> list[Checked]:
    """Takes all the claims of one answer, since one may repeat what another has proven.

    `read_whole` is the documents that the proofs' author saw from end to end.
    """
    comparisons = _beside_lines(claims, proofs)
    try:
        return _checked(comparisons, proofs, read_whole)
    except Exception as error:
        logger.exception("The check of a proof failed")
        cause = type(error).__name__
        return [Checked(c, "source", (), [c.finding("rule_error", c.whole, _BROKEN, cause=cause)]) for c in comparisons]


def _checked(comparisons: list[Comparison], proofs: Sequence[Proof], read_whole: Sequence[Source]) -> list[Checked]:
    accounts = Accounts(comparisons, proofs)
    resting = [c for c in comparisons if c.evidence.core]
    shared = [each for each in governed.check_answer(resting) if each.final] if resting else []
    checked = []
    for c, proof in zip(comparisons, proofs, strict=True):
        other_results = list(accounts.other_results(c, proof))
        findings = [
            *accounts.check(c, proof),
            *other_results,
            *proof_pointers.check(c, proof, comparisons),
            *proof_absence.check(c, proof, read_whole),
            *_check_basis(c, proof, accounts),
            *(each for each in shared if each.start < c.written.end and c.written.start < each.end),
        ]
        kept = [finding for finding in findings if finding.rule not in c.policy.disabled_rules]
        checked.append(Checked(c, proof.basis, accounts.steps(proof), kept, other_results))
    return checked


def _beside_lines(claims: Sequence[Comparison], proofs: Sequence[Proof]) -> list[Comparison]:
    comparisons: list[Comparison] = []
    for c, proof in zip(claims, proofs, strict=True):
        evidence = Evidence(_best_first(c, proof), [], list(proof.lines), defaultdict(lambda: 1.0, c.evidence.weights))
        given = c.answer, c.written, c.claim, c.question, evidence, c.quotations, c.corpus, c.policy
        previous = comparisons[-1] if comparisons else None
        comparisons.append(Comparison(*given, earlier=c.earlier, previous=previous, siblings=c.siblings))
    if first := next((c for c in comparisons if c.evidence.core), None):
        first.answered_from = [line for proof in proofs for line in proof.lines]
    return comparisons


def _best_first(c: Comparison, proof: Proof) -> list[Sentence]:
    return sorted(proof.lines, key=lambda line: -support(c.claim, [line]))


def _check_basis(c: Comparison, proof: Proof, accounts: Accounts) -> Iterator[Finding]:
    if c.evidence.core:
        yield from numerals.check(c)
        yield from _check_effects(c)
        yield from _check_reading(c, proof, accounts)
        found = (finding for check in governed.CLAIM_CHECKS for finding in check(c))
        yield from (finding for finding in found if finding.final or finding.rule in _ABOUT_LINES)
    if proof.basis == "no_assertion":
        if _asserts(c):
            yield c.finding("proof", c.whole, _ASSERTS, risk=c.risk())
    elif not (c.evidence.core or proof.basis == "absent" or accounts.reasons_from_others(c, proof)):
        yield c.finding("proof", c.whole, _NO_LINES, risk=c.risk())


def _check_reading(c: Comparison, proof: Proof, accounts: Accounts) -> Iterator[Finding]:
    """The rules that are seldom wrong once the right lines have been pointed out to them."""
    # An amended line reads with its new value, so a claim about the old one would seem to have the wrong field.
    if proof.basis in _RELIABLE and not (c.is_translated or any(line.former for line in c.evidence.core)):
        found = (finding for rule in (values, starting_points, conditions) for finding in rule.check(c))
        reliable = (each for each in found if each.rule in _RELIABLE[proof.basis] and not each.by_model)
        # A result is no field of the source, even where it equals one.
        results = {c.claim.span(token) for token in accounts.results_in(c)}
        yield from (each for each in reliable if (each.start, each.end) not in results)


def _asserts(c: Comparison) -> bool:
    """Advice may name a matter that its lines or the question have, but may not say what is allowed or required."""
    start, end = c.written.start, c.written.end
    text = "".join(each for each, at in zip(c.written.text, c.written.positions, strict=True) if start <= at < end)
    cited = " ".join(line.parsed.text for line in c.evidence.whole)
    known = c.question.raw, f"{c.answer[:start]} {c.answer[end:]} {cited}"
    is_heading = not pattern("sentence_end").search(c.answer[start:end])
    if c.written.reply is not None:
        return True
    if is_heading and not asserted_in_heading(text, *known):
        return False
    binding = {token.text for token in c.claim.tokens if token.kind in ("force", "value") or token.negates}
    while words := asserted_words(text, *known):
        is_topic = words not in binding and words in f"{c.question.text} {cited}"
        masked = re.sub(re.escape(words), "_", text, flags=re.IGNORECASE)
        if masked == text or not (is_topic or PROOF_WORDS["mere_fact"].fullmatch(words)):
            return True
        text = masked
    return False


def _check_effects(c: Comparison) -> Iterator[Finding]:
    """Two effects that answers add in passing: that a thing happens by itself and, in advice, that it is not needed."""
    stated = [line.parsed for line in c.evidence.whole]
    by_itself = PROOF_WORDS["by_itself"].search(c.claim.text) if not _denies(c.claim) else None
    if by_itself and not any(PROOF_WORDS["happens"].search(each.text) for each in stated):
        yield c.finding("proof", c.claim.locate(*by_itself.span()), _NOT_SAID)
    if (advice := PROOF_WORDS["advice"].search(c.claim.text)) and not any(map(_denies, stated)):
        waivers = (token for token in c.claim.tokens if token.key == "need_not" and token.start > advice.start())
        yield from (c.finding("proof", [token], _NOT_SAID) for token in waivers)


def _denies(text: ParsedText) -> bool:
    return any(token.negates for token in text.tokens)
