"""Turns an examined answer and its scores into a verdict."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from core.bilingual import Bilingual
from grounding.verifier.answer.claims import Span
from grounding.verifier.checks import governed
from grounding.verifier.checks.comparison import Comparison
from grounding.verifier.provers.builtin.examination import Examination, Examined
from grounding.verifier.provers.builtin.scoring.types import Score
from grounding.verifier.provisional import provisional_text
from grounding.verifier.thresholds import ABSENCE_CONFIDENCE, LEFT_IF_REFUTED, LEFT_IF_UNSETTLED, PASSAGES_KEPT
from grounding.verifier.verdict import Citation, ClaimResult, Finding, Risk, Status, Verdict

_DOUBTED = Bilingual(
    "不能确认“{words}”（置信度 {confidence}，低于 {threshold}）。原文是：“{passage}”",
    '"{words}" could not be confirmed (confidence {confidence}, under {threshold}). The source says: "{passage}"',
)
_SCATTERED = Bilingual(
    "“{words}”依据的段落相隔 {distance} 段，置信度因此降至 {confidence}，低于 {threshold}。",
    '"{words}" rests on paragraphs {distance} apart, which lowers its confidence to {confidence}, under {threshold}.',
)
_UNLIKE = Bilingual(
    "“{words}”与原文的相似度为 {similarity}，低于 {threshold}：“{passage}”",
    '"{words}" has a similarity of {similarity} to its evidence, under {threshold}: "{passage}"',
)
_EITHER_WAY = Bilingual(
    "不能确认“{words}”：原文对相反的回答支持得同样多。原文是：“{passage}”",
    '"{words}" could not be confirmed: the source supports the opposite reply as well. It says: "{passage}"',
)
_RISKS: tuple[Risk, ...] = ("low", "medium", "high")
# These hold a claim for good, yet do not say that it is false.
_UNSETTLING = frozenset(
    {"disagreement", "doubtful_source", "numeral_form", "rule_error", "unchecked", "value_conflict"}
)


def highest(risks: Iterable[Risk]) -> Risk:
    return max(risks, key=_RISKS.index, default="low")


def decide(examination: Examination, scores: Iterator[Score]) -> Verdict:
    """Takes one of `scores` for each claim that asked for one."""
    claims: list[ClaimResult] = []
    findings: list[Finding] = []
    for examined in examination.claims:
        claim, doubts = _scored(examined, next(scores)) if examined.request else (_unscored(examined), [])
        findings += (own := [*examined.findings, *doubts])
        shared = [each for each in examination.overall if each.start < claim.end and claim.start < each.end]
        claims.append(_held(claim, [*own, *shared]) if own or shared else claim)
    findings = list(dict.fromkeys([*findings, *examination.overall]))
    confidence = min((claim.confidence for claim in claims), default=0.0)
    stated = (_stated_risk(examined.comparison) for examined in examination.claims)
    risk = highest(finding.risk for finding in findings) if findings else highest(stated)
    passages = _passages(examination.claims, claims)
    for each in examination.unasserted:
        claims.append(ClaimResult(each.start, each.end, 1.0, 1.0, (), {}, "no_assertion", "no_assertion", (), "model"))
    claims.sort(key=lambda claim: claim.start)
    provisions = governed.provisions([each.comparison for each in examination.claims])
    verdict = Verdict(not findings, confidence, risk, tuple(claims), tuple(findings), passages, provisions=provisions)
    return (
        replace(verdict, provisional=provisional_text(examination.claims[0].comparison.answer, verdict))
        if passages
        else verdict
    )


def _held(claim: ClaimResult, findings: Sequence[Finding]) -> ClaimResult:
    is_refuted = any(each.final and each.rule not in _UNSETTLING for each in findings)
    left = LEFT_IF_REFUTED if is_refuted else 1.0 if all(each.by_model for each in findings) else LEFT_IF_UNSETTLED
    status: Status = "refuted" if is_refuted else "unproven"
    return replace(claim, confidence=claim.confidence * left, status=status, basis=None, proved_by=None)


def _unscored(examined: Examined) -> ClaimResult:
    claim = ClaimResult(examined.start, examined.end, 0.0, 1.0, (), is_conclusion=examined.comparison.is_conclusion)
    if examined.basis != "absent":
        return claim
    # What proves an absence is the whole document, for which its opening stands.
    read = tuple(
        source.cite(source.sentences[0]) for source in examined.comparison.corpus.matter_sources if source.sentences
    )
    claim = replace(claim, confidence=ABSENCE_CONFIDENCE, citations=() if examined.findings else read)
    return replace(claim, status="proven", basis="absent", proved_by="rules")


def _scored(examined: Examined, score: Score) -> tuple[ClaimResult, list[Finding]]:
    c = examined.comparison
    # A whole answer draws on the provisions around its point as a matter of course.
    decay = 1.0 if c.question.tokens and (c.siblings or c.is_conclusion) else c.policy.decay**c.evidence.distance
    claim = ClaimResult(
        examined.start,
        examined.end,
        score.confidence * decay,
        decay,
        tuple(sentence.source.cite(sentence, similarity=score.similarity) for sentence in c.cited),
        dict(score.signals),
        status="proven",
        basis=examined.basis,
        steps=c.steps,
        proved_by="rules" if score.entailment is None else "model",
        is_conclusion=c.is_conclusion,
    )
    doubts = [] if examined.findings else list(_doubts(c, score, claim.confidence))
    if not score.confidence >= c.policy.min_confidence and doubts:
        doubts = [*examined.suspicions, *doubts]
    return claim, doubts


def _doubts(c: Comparison, score: Score, confidence: float) -> Iterator[Finding]:
    """Code has matched the values of a claim that comes this far, so no doubt of it is a high risk."""
    policy = c.policy
    risk: Risk = "low" if c.risk() == "low" else "medium"
    # Written so that a score that is not a number holds.
    if not confidence >= policy.min_confidence:
        is_scattered = score.confidence >= policy.min_confidence
        yield c.finding(
            "confidence",
            c.whole if is_scattered else _doubted(c, score),
            _SCATTERED if is_scattered else _DOUBTED,
            risk=risk,
            sure=False,
            distance=str(c.evidence.distance),
            confidence=_floor(confidence),
            threshold=f"{policy.min_confidence:g}",
        )
    elif score.is_either_way:
        yield c.finding("conclusion", c.written.reply_span, _EITHER_WAY, risk=risk, sure=False)
    least = 0 if "similarity" in policy.disabled_rules else policy.min_similarity
    if least and not score.similarity >= least:
        shown = _floor(score.similarity)
        yield c.finding(
            "similarity", c.whole, _UNLIKE, risk=c.risk(), final=True, similarity=shown, threshold=f"{least:g}"
        )


def _doubted(c: Comparison, score: Score) -> Span:
    positions = c.written.positions[slice(*score.doubted)] if score.doubted else []
    return (min(positions), max(positions) + 1) if positions else c.whole


def _floor(share: float) -> str:
    """Rounds down, so that 0.818 is not shown as the 0.82 that it fell short of."""
    return f"{share:.6f}"[:-4]


def _stated_risk(c: Comparison) -> Risk:
    """Medium is for a claim that failed, so one that passed is high or low."""
    return "high" if c.risk() == "high" else "low"


def _passages(examined: Sequence[Examined], claims: Sequence[ClaimResult]) -> tuple[Citation, ...]:
    cited = [citation for claim in claims for citation in claim.citations]
    seen = (sentence for each in examined for sentence in each.comparison.evidence.candidates[:PASSAGES_KEPT])
    found: dict[tuple[str, int], Citation] = {}
    for citation in (*cited, *(sentence.source.cite(sentence) for sentence in seen)):
        found.setdefault((citation.source, citation.start), citation)
    return tuple(found.values())
