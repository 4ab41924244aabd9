"""Everything that happens to an answer before any model reads it."""

import logging
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial

from core.bilingual import Bilingual
from grounding.verifier.answer.splitting import split_answer
from grounding.verifier.checks import governed
from grounding.verifier.checks.comparison import Comparison
from grounding.verifier.checks.rules import COPY_CHECKS, POINTER_CHECKS, REWORDING_CHECKS, citations, logic
from grounding.verifier.governing.text import GoverningText
from grounding.verifier.policy import Policy
from grounding.verifier.provers.builtin.evidence_lookup import EvidenceLookup, Recall
from grounding.verifier.provers.builtin.score_request import score_request
from grounding.verifier.provers.builtin.scoring.types import ScoreRequest
from grounding.verifier.submission import Submission
from grounding.verifier.verdict import Finding

logger = logging.getLogger(__name__)

LONGEST_ANSWER = 20_000
LONGEST_CLAIM = 3_000
MOST_CLAIMS = 300
_MOSTLY_UNKNOWN = 0.55

_NO_CLAIM = Bilingual("回答中没有可以核验的内容。", "The answer makes no claim that can be checked.")
_NO_EVIDENCE = Bilingual("所查文件中找不到“{words}”的依据。", 'The documents in scope hold no evidence for "{words}".')
_TOO_LONG = Bilingual(
    f"回答超出可核验的长度（全文 {LONGEST_ANSWER} 字、{MOST_CLAIMS} 句，每句及问题 {LONGEST_CLAIM} 字）。",
    f"The answer is too long to check: at most {LONGEST_ANSWER} characters and {MOST_CLAIMS} sentences, "
    f"with {LONGEST_CLAIM} characters to a sentence or question.",
)
_RULE_ERROR = Bilingual(
    "核验规则出错（{cause}），回答未能核验。", "A rule failed ({cause}), so the answer is not verified."
)


@dataclass(frozen=True)
class Examined:
    comparison: Comparison
    findings: list[Finding]
    suspicions: list[Finding]
    request: ScoreRequest | None  # None where no evidence was found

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

    @property
    def findings(self) -> list[Finding]:
        return [*(finding for claim in self.claims for finding in claim.findings), *self.overall]


def examine(submission: Submission, policy: Policy, recall: Recall | None = None) -> Examination:
    """Uses no model, unless `recall` does."""
    answer, question = submission.answer, submission.question or ""
    claims = split_answer(answer[:LONGEST_ANSWER])
    longest = max(map(len, [question, *(written.text for written in claims)]))
    if len(answer) > LONGEST_ANSWER or len(claims) > MOST_CLAIMS or longest > LONGEST_CLAIM:
        return Examination([], [Finding("too_long", _TOO_LONG, 0, len(answer), "medium")])
    if not claims:
        return Examination([], [Finding("no_claim", _NO_CLAIM, 0, len(answer), "low")])
    supplied = citations.resolve(submission.citations, submission.corpus)
    pointed = [sentence for each in supplied for sentence in each.sentences]
    governing = GoverningText(submission.corpus, question, answer, submission.earlier)
    comparisons = list(EvidenceLookup(answer, question, governing, policy, pointed, recall).comparisons(claims))
    for index, comparison in enumerate(comparisons):
        comparison.siblings = [
            each.claim for each in comparisons[max(index - 8, 0) : index + 9] if each is not comparison
        ]
    comparisons[0].answered_from = [sentence for each in comparisons for sentence in each.evidence.core]
    overall = [
        *_guarded(lambda: governed.check_answer(comparisons), comparisons[0]),
        *_guarded(lambda: logic.check(comparisons), comparisons[0]),
        *_guarded(lambda: citations.check(supplied, comparisons), comparisons[0]),
    ]
    return Examination([_examine_claim(each) for each in comparisons], overall)


def _examine_claim(c: Comparison) -> Examined:
    checks = list(POINTER_CHECKS)
    if c.evidence.core:
        checks += COPY_CHECKS if c.evidence.is_copy else (*REWORDING_CHECKS, *COPY_CHECKS)
        checks += governed.CLAIM_CHECKS
    findings = [finding for check in checks for finding in _guarded(partial(check, c), c)]
    if not c.evidence.core:
        return Examined(c, [c.finding("no_evidence", c.whole, _NO_EVIDENCE, risk=c.risk()), *findings], [], None)
    sure = list(_distinct([finding for finding in findings if not finding.by_model]))
    suspicions = list(_distinct([finding for finding in findings if finding.by_model]))
    for suspicion in suspicions:
        c.signal(f"suspect_{suspicion.rule}", 1)
    request = score_request(c, is_held=bool(sure), is_suspect=bool(suspicions))
    if c.signals.get("unknown", 0) > _MOSTLY_UNKNOWN:
        # Its evidence is only the nearest sentence, and how the two differ in detail would mislead a reviewer.
        suspicions = [each for each in suspicions if each.rule in ("wording", "term")][:1]
    return Examined(c, sure, suspicions, request)


def _guarded(check: Callable[[], Iterable[Finding]], c: Comparison) -> list[Finding]:
    """A rule that breaks holds the answer."""
    try:
        return [finding for finding in check() if finding.rule not in c.policy.disabled_rules]
    except Exception as error:
        logger.exception("A rule failed")
        return [c.finding("rule_error", c.whole, _RULE_ERROR, cause=type(error).__name__)]


def _distinct(findings: list[Finding]) -> Iterator[Finding]:
    """The first finding on each span of the answer."""
    seen = set()
    for finding in findings:
        if (finding.start, finding.end, finding.rule) not in seen:
            seen.add((finding.start, finding.end, finding.rule))
            yield finding
