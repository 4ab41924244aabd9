"""The one way in: examine, score, decide."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from core.bilingual import Bilingual
from grounding.verifier import fields as field_checks
from grounding.verifier.checks.rules import custom
from grounding.verifier.gate import decide, highest
from grounding.verifier.governing.corpus import Corpus
from grounding.verifier.policy import PRESETS, Policy
from grounding.verifier.provers.builtin import scoring
from grounding.verifier.provers.builtin.examination import Examination, examine
from grounding.verifier.provers.builtin.recall import recall_by_meaning
from grounding.verifier.provers.builtin.scoring.types import Score
from grounding.verifier.submission import Field, Submission, SuppliedCitation
from grounding.verifier.verdict import Finding, Verdict

_SIGN_OFF = Bilingual(
    "内容已证实，但属于高风险，按本项目的策略须由律师签核。",
    "Proven, but high risk: this project's policy asks a lawyer to sign it off.",
)


def verify(
    answer: str,
    question: str | None,
    corpus: Corpus,
    policy: Policy = PRESETS["default"],
    *,
    citations: Sequence[SuppliedCitation] = (),
    fields: Sequence[Field] = (),
    earlier: Sequence[str] = (),
) -> Verdict:
    """Raises ModelUnavailableError if a model cannot load."""
    return verify_many([Submission(answer, question, corpus, citations, fields, earlier)], policy)[0]


def verify_many(submissions: Sequence[Submission], policy: Policy = PRESETS["default"]) -> list[Verdict]:
    """Gives the verdicts that `verify` would, sending all the claims to the models at once."""
    examined = [[examine(part, policy, recall_by_meaning) for part in _parts(submission)] for submission in submissions]
    requests = [claim.request for parts in examined for part in parts for claim in part.claims if claim.request]
    scores = iter(scoring.score(requests, weights=policy.weights))
    models = scoring.versions()
    return [
        replace(_verdict(submission, parts, scores, policy), models=models)
        for submission, parts in zip(submissions, examined, strict=True)
    ]


def _parts(submission: Submission) -> list[Submission]:
    """The answer, unless there are only fields, and then each field."""
    has_answer = submission.answer.strip() or not submission.fields
    parts = [field_checks.as_submission(field, submission) for field in submission.fields]
    return [submission, *parts] if has_answer else parts


def _verdict(submission: Submission, parts: list[Examination], scores: Iterator[Score], policy: Policy) -> Verdict:
    verdicts = [_signed_off(decide(part, scores), policy) for part in parts]
    of_answer = verdicts[: len(verdicts) - len(submission.fields)]
    results = field_checks.results(submission.fields, verdicts[len(of_answer) :], policy)
    findings = [finding for verdict in of_answer for finding in verdict.findings]
    findings += [finding for result in results for finding in result.findings]
    verdict = Verdict(
        passed=not findings,
        confidence=min(verdict.confidence for verdict in verdicts),
        risk=highest(each.risk for each in findings) if findings else highest(each.risk for each in verdicts),
        claims=of_answer[0].claims if of_answer else (),
        findings=tuple(findings),
        passages=tuple(dict.fromkeys(passage for verdict in verdicts for passage in verdict.passages)),
        fields=results,
        provisions=tuple(dict.fromkeys(each for verdict in verdicts for each in verdict.provisions)),
        provisional=of_answer[0].provisional if of_answer else None,
    )
    held = tuple(
        custom.check(submission, [claim.comparison for part in parts for claim in part.claims], verdict, policy)
    )
    if not held:
        return verdict
    # A custom rule is about the whole, so it leaves no field free to go out alone.
    results = tuple(replace(result, passed=False, findings=result.findings + held) for result in results)
    return replace(verdict, passed=False, findings=verdict.findings + held, fields=results)


def _signed_off(verdict: Verdict, policy: Policy) -> Verdict:
    if (
        not (policy.sign_off_high_risk and verdict.passed and verdict.risk == "high")
        or "sign_off" in policy.disabled_rules
    ):
        return verdict
    finding = Finding("sign_off", _SIGN_OFF, verdict.claims[0].start, verdict.claims[-1].end, "high")
    return replace(verdict, passed=False, findings=(finding,))
