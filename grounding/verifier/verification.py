"""The one way in: examine, score and decide; then, for what is still open, ask the LLM."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain

from core.bilingual import Bilingual
from grounding.verifier import fields as field_checks
from grounding.verifier.checks.rules import custom
from grounding.verifier.gate import decide, highest
from grounding.verifier.governing.corpus import Corpus
from grounding.verifier.governing.sentences import Sentence
from grounding.verifier.language.tokens import HAN
from grounding.verifier.policy import PRESETS, Policy
from grounding.verifier.provers.builtin import scoring
from grounding.verifier.provers.builtin.examination import Examination, examine
from grounding.verifier.provers.builtin.recall import recall_by_meaning
from grounding.verifier.provers.builtin.scoring.types import Score
from grounding.verifier.provers.llm import settling
from grounding.verifier.provers.llm.consultation import consult
from grounding.verifier.provers.llm.proofs import checked_proofs, passing_edits
from grounding.verifier.provers.llm.prover import LlmProver, reviews_all
from grounding.verifier.provers.llm.request import PROMPT_VERSION
from grounding.verifier.provisional import provisional_text
from grounding.verifier.submission import Field, Submission, SuppliedCitation
from grounding.verifier.thresholds import SURE_CONFIDENCE
from grounding.verifier.turns import taking_turns
from grounding.verifier.verdict import Finding, Verdict
from inference.llm import LlmError
from inference.pools import shared_pool

_BATCH = 32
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
    """Gives the verdicts that `verify` would. The rules examine one batch while the models read another."""
    if len(submissions) <= _BATCH:
        return _verify_batch(submissions, policy)
    batches = (submissions[at : at + _BATCH] for at in range(0, len(submissions), _BATCH))
    verified = shared_pool("batches", 2).map(partial(_verify_batch, policy=policy), batches)
    return list(chain.from_iterable(verified))


def _verify_batch(submissions: Sequence[Submission], policy: Policy) -> list[Verdict]:
    with taking_turns():
        examined = [[examine(part, policy, recall_by_meaning) for part in _parts(each)] for each in submissions]
    requests = [claim.request for parts in examined for part in parts for claim in part.claims if claim.request]
    scores = iter(scoring.score(requests, weights=policy.weights))
    models = scoring.versions()
    with taking_turns():
        return [
            replace(_verdict(submission, parts, scores, policy), models=models)
            for submission, parts in zip(submissions, examined, strict=True)
        ]


def awaits_llm(verdict: Verdict) -> bool:
    """Whether an LLM prover, if there is one, should see this verdict of the built-in prover."""
    statuses = {claim.status for claim in verdict.claims}
    is_open = not statuses.isdisjoint({"unproven", "refuted"})
    is_unsure = any(
        claim.status == "proven" and claim.proved_by == "model" and claim.confidence < SURE_CONFIDENCE
        for claim in verdict.claims
    )
    return not verdict.fields and (is_open or is_unsure or (reviews_all() and "proven" in statuses))


@taking_turns()
def prove(submission: Submission, verdict: Verdict, policy: Policy, prover: LlmProver | LlmError) -> Verdict:
    """Takes the built-in prover's verdict on. Slow, but runs no model here. An LLM that fails adds a hold."""
    examination = examine(submission, policy)
    governing = examination.claims[0].comparison.corpus
    verdict = _without_policy_holds(verdict)
    if isinstance(prover, LlmError):
        return _concluded(submission, examination, settling.with_failure(verdict, prover), policy)
    verdict = replace(verdict, models=verdict.models | {"prover": prover.server.model, "prompt": PROMPT_VERSION})
    try:
        opinion = consult(prover, submission, governing, _across_languages(submission, verdict, governing))
    except LlmError as error:
        return _concluded(submission, examination, settling.with_failure(verdict, error), policy)
    if prover.may_release:
        verdict = settling.with_proofs(verdict, checked_proofs(examination, opinion), opinion, policy)
    verdict = settling.with_objections(verdict, opinion)
    if prover.may_release:
        verdict = settling.with_suggestions(
            verdict, submission.answer, passing_edits(submission, opinion, policy), opinion
        )
    return _concluded(submission, examination, verdict, policy)


def prove_as_before(submission: Submission, verdict: Verdict, policy: Policy, before: Verdict) -> Verdict:
    """Gives a new verdict on the same answer the proofs and objections that an LLM gave before, without asking it."""
    if "prover" not in before.models or submission.fields:
        return verdict
    if not (examination := examine(submission, policy)).claims:
        return verdict
    texts = {source.key: source.reading.text for source in examination.claims[0].comparison.corpus.sources}
    # A reading may have been corrected since.
    standing = [
        claim for claim in before.claims if all(each.quote in texts.get(each.source, "") for each in claim.citations)
    ]
    verdict = settling.with_recorded(_without_policy_holds(verdict), replace(before, claims=tuple(standing)), policy)
    return _concluded(submission, examination, verdict, policy)


def _across_languages(submission: Submission, verdict: Verdict, governing: Corpus) -> list[Sentence]:
    """Search by words cannot cross languages, but the built-in prover's search by meaning has."""
    is_chinese = Counter(map(str.isascii, submission.answer)).most_common(1)[0][0] is False
    sources = {source.key: source for source in governing.sources}
    foreign = (
        each for each in verdict.passages if bool(HAN.search(each.quote)) != is_chinese and each.source in sources
    )
    return [line for each in foreign for line in sources[each.source].overlapping(each.start, each.end)]


def _without_policy_holds(verdict: Verdict) -> Verdict:
    """They depend on the verdict as a whole, so they are worked out again once it has changed."""
    return replace(
        verdict, findings=tuple(each for each in verdict.findings if each.rule not in ("custom", "sign_off"))
    )


def _concluded(submission: Submission, examination: Examination, verdict: Verdict, policy: Policy) -> Verdict:
    is_high = any(each.comparison.risk() == "high" for each in examination.claims)
    verdict = replace(
        verdict,
        passed=not verdict.findings,
        confidence=min(claim.confidence for claim in verdict.claims),
        risk=highest(each.risk for each in verdict.findings) if verdict.findings else "high" if is_high else "low",
        passages=tuple(
            dict.fromkeys([*(each for claim in verdict.claims for each in claim.citations), *verdict.passages])
        ),
    )
    verdict = replace(verdict, provisional=provisional_text(submission.answer, verdict))
    return _under_policy(submission, [examination], _signed_off(verdict, policy), policy)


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
    return _under_policy(submission, parts, verdict, policy)


def _under_policy(submission: Submission, parts: list[Examination], verdict: Verdict, policy: Policy) -> Verdict:
    if policy.sign_off_high_risk:
        # What is proven may still need its sign-off.
        verdict = replace(verdict, provisional=None)
    comparisons = [claim.comparison for part in parts for claim in part.claims]
    held = tuple(
        each for each in custom.check(submission, comparisons, verdict, policy) if each not in verdict.findings
    )
    if not held:
        return verdict
    # A custom rule is about the whole, so it leaves no field free to go out alone.
    results = tuple(replace(result, passed=False, findings=result.findings + held) for result in verdict.fields)
    return replace(verdict, passed=False, findings=verdict.findings + held, fields=results, provisional=None)


def _signed_off(verdict: Verdict, policy: Policy) -> Verdict:
    if (
        not (policy.sign_off_high_risk and verdict.passed and verdict.risk == "high")
        or "sign_off" in policy.disabled_rules
    ):
        return verdict
    finding = Finding("sign_off", _SIGN_OFF, verdict.claims[0].start, verdict.claims[-1].end, "high")
    return replace(verdict, passed=False, findings=(finding,))
