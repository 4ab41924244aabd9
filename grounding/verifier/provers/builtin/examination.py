"""Everything that happens to an answer before the entailment model reads it."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from core.bilingual import Bilingual
from grounding.verifier.answer.claims import Claim
from grounding.verifier.answer.splitting import parse_answer
from grounding.verifier.checks import governed
from grounding.verifier.checks.comparison import Comparison
from grounding.verifier.checks.rules import (
    COPY_CHECKS,
    POINTER_CHECKS,
    REWORDING_CHECKS,
    TRANSLATION_CHECKS,
    citations,
    lists,
    logic,
)
from grounding.verifier.governing.text import GoverningText
from grounding.verifier.policy import Policy
from grounding.verifier.provers.builtin import figures
from grounding.verifier.provers.builtin.absence import Absence
from grounding.verifier.provers.builtin.evidence_lookup import EvidenceLookup
from grounding.verifier.provers.builtin.finality import graded
from grounding.verifier.provers.builtin.recall import Recall
from grounding.verifier.provers.builtin.score_request import score_request
from grounding.verifier.provers.builtin.scoring.types import ScoreRequest
from grounding.verifier.submission import Submission
from grounding.verifier.thresholds import MOSTLY_UNKNOWN, SIBLING_CLAIMS
from grounding.verifier.verdict import Basis, Finding

logger = logging.getLogger(__name__)

_NO_CLAIM = Bilingual("回答中没有可以核验的内容。", "The answer makes no claim that can be checked.")
_NO_EVIDENCE = Bilingual("所查文件中找不到“{words}”的依据。", 'The documents in scope hold no evidence for "{words}".')
_RULE_ERROR = Bilingual(
    "核验规则出错（{cause}），回答未能核验。", "A rule failed ({cause}), so the answer is not verified."
)


@dataclass(frozen=True)
class Examined:
    comparison: Comparison
    findings: list[Finding]
    suspicions: list[Finding]
    request: ScoreRequest | None  # None where there is no evidence for the model to read
    basis: Basis = "source"

    @property
    def start(self) -> int:
        return self.comparison.written.start

    @property
    def end(self) -> int:
        return self.comparison.written.end


@dataclass(frozen=True)
class Examination:
    claims: list[Examined]
    overall: list[Finding]  # about the answer as a whole
    unasserted: Sequence[Claim] = ()  # advice, offers and headings

    @property
    def findings(self) -> list[Finding]:
        return [*(finding for claim in self.claims for finding in claim.findings), *self.overall]


def examine(submission: Submission, policy: Policy, recall: Recall | None = None) -> Examination:
    """Uses no model, unless `recall` does."""
    answer, question = submission.answer, submission.question or ""
    parsed = parse_answer(answer, question)
    claims = parsed.claims
    unasserted = [written for written in claims if not written.asserts]
    if len(unasserted) == len(claims):
        return Examination([], parsed.findings or [Finding("no_claim", _NO_CLAIM, 0, len(answer), "low")], unasserted)
    governing = GoverningText(submission.corpus, question, answer, submission.earlier)
    supplied = citations.resolve(submission.citations, governing)
    pointed = [sentence for each in supplied for sentence in each.sentences]
    lookup = EvidenceLookup(submission, governing, policy, pointed, recall)
    comparisons = _linked(lookup.comparisons([written for written in claims if written.asserts]))
    # The figures come first, since the other rules need to know which values are accounted for.
    checks = (figures.work_through, lists.check, governed.check_answer, logic.check, partial(citations.check, supplied))
    overall = [finding for check in checks for finding in _guarded(partial(check, comparisons), comparisons[0])]
    overall += [finding for finding in parsed.findings if finding.rule not in policy.disabled_rules]
    return Examination([_examine_claim(each) for each in comparisons], overall, unasserted)


def _linked(comparisons: list[Comparison]) -> list[Comparison]:
    for index, c in enumerate(comparisons):
        beside = comparisons[max(index - SIBLING_CLAIMS, 0) : index + SIBLING_CLAIMS + 1]
        c.siblings = [each.claim for each in beside if each is not c]
    comparisons[0].answered_from = [sentence for each in comparisons for sentence in each.evidence.core]
    return comparisons


def _examine_claim(c: Comparison) -> Examined:
    absence = Absence.claimed_by(c)
    against_absence = _guarded(absence.check, c) if absence else []
    if absence and absence.is_all:
        return Examined(c, against_absence, [], None, "absent")
    found = [finding for check in _checks(c) for finding in _guarded(partial(check, c), c)]
    if not c.evidence.core:
        missing = c.finding("no_evidence", c.whole, _NO_EVIDENCE, risk=c.risk())
        return Examined(c, [missing, *against_absence, *(graded(c, finding) for finding in found)], [], None)
    findings = [*against_absence, *(graded(c, finding) for finding in found)]
    sure = list(_distinct([finding for finding in findings if not finding.by_model]))
    suspicions = list(_distinct([finding for finding in findings if finding.by_model]))
    for suspicion in suspicions:
        c.signal(f"suspect_{suspicion.rule}", 1)
    request = score_request(c, is_held=bool(sure), is_suspect=bool(suspicions))
    if c.signals.get("unknown", 0) > MOSTLY_UNKNOWN:
        # Its evidence is only the nearest sentence, and how the two differ in detail would mislead a reviewer.
        suspicions = [each for each in suspicions if each.rule in ("wording", "term")][:1]
    basis: Basis = "calculated" if c.calculated else "applied" if c.premises or c.measured else "source"
    return Examined(c, sure, suspicions, request, basis)


def _checks(c: Comparison) -> tuple[Callable[[Comparison], Iterable[Finding]], ...]:
    if not c.evidence.core:
        return POINTER_CHECKS
    if c.is_translated:
        return *POINTER_CHECKS, *TRANSLATION_CHECKS, *governed.CLAIM_CHECKS
    return *POINTER_CHECKS, *(() if c.evidence.is_copy else REWORDING_CHECKS), *COPY_CHECKS, *governed.CLAIM_CHECKS


def _guarded(check: Callable[[], Iterable[Finding]], c: Comparison) -> list[Finding]:
    """A rule that breaks holds the answer."""
    try:
        return [finding for finding in check() if finding.rule not in c.policy.disabled_rules]
    except Exception as error:
        logger.exception("A rule failed")
        return [c.finding("rule_error", c.whole, _RULE_ERROR, final=True, cause=type(error).__name__)]


def _distinct(findings: list[Finding]) -> Iterator[Finding]:
    """The first finding on each span of the answer."""
    seen = set()
    for finding in findings:
        if (finding.start, finding.end, finding.rule) not in seen:
            seen.add((finding.start, finding.end, finding.rule))
            yield finding
