"""Turns an examined answer and its scores into a verdict."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from core.bilingual import Bilingual
from grounding.verifier.answer.splitting import Span
from grounding.verifier.checks import governed
from grounding.verifier.checks.comparison import Comparison
from grounding.verifier.provers.builtin.examination import Examination, Examined
from grounding.verifier.provers.builtin.scoring.types import Score
from grounding.verifier.verdict import Citation, ClaimResult, Finding, Risk, Verdict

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
_RISKS: tuple[Risk, ...] = ("low", "medium", "high")
_PASSAGES = 5
# What is left of a claim's confidence when a rule holds it. Some holds do not say that the claim is false.
_REFUTED, _UNSETTLED = 0.5, 0.8
_UNSETTLING = frozenset(
    {"condition", "disagreement", "doubtful_source", "fit", "numeral_form", "stitching", "value_conflict"}
)


def highest(risks: Iterable[Risk]) -> Risk:
    return max(risks, key=_RISKS.index, default="low")


def decide(examination: Examination, scores: Iterator[Score]) -> Verdict:
    """Takes one of `scores` for each claim that asked for one."""
    claims: list[ClaimResult] = []
    findings: list[Finding] = []
    for examined in examination.claims:
        claim, doubts = _judge(examined, next(scores)) if examined.request else (_unfounded(examined), [])
        claims.append(claim)
        findings += [*examined.findings, *doubts]
    findings = list(dict.fromkeys([*findings, *examination.overall]))
    confidence = min((claim.confidence for claim in claims), default=0.0) * _left(examination.overall)
    stated = (_stated_risk(examined.comparison) for examined in examination.claims)
    risk = highest(finding.risk for finding in findings) if findings else highest(stated)
    passages = _passages(examination.claims, claims)
    provisions = governed.provisions([each.comparison for each in examination.claims])
    return Verdict(not findings, confidence, risk, tuple(claims), tuple(findings), passages, provisions=provisions)


def _left(findings: Sequence[Finding]) -> float:
    return min((_UNSETTLED if finding.rule in _UNSETTLING else _REFUTED for finding in findings), default=1.0)


def _unfounded(examined: Examined) -> ClaimResult:
    return ClaimResult(examined.start, examined.end, 0.0, 1.0, ())


def _judge(examined: Examined, score: Score) -> tuple[ClaimResult, list[Finding]]:
    c = examined.comparison
    decay = c.policy.decay**c.evidence.distance
    confidence = score.confidence * decay * _left(examined.findings)
    cited = dict.fromkeys([*c.evidence.core, *(each for each in c.evidence.whole if not each.is_heading)])
    citations = tuple(sentence.source.cite(sentence, similarity=score.similarity) for sentence in cited)
    doubts = [] if examined.findings else list(_doubts(c, score, confidence))
    if not score.confidence >= c.policy.min_confidence and doubts:
        doubts = [*examined.suspicions, *doubts]
    claim = ClaimResult(examined.start, examined.end, confidence, decay, citations, dict(score.signals))
    if examined.findings or doubts:
        return replace(claim, status="refuted" if _left(examined.findings) == _REFUTED else "unproven"), doubts
    return replace(
        claim, status="proven", basis="source", proved_by="rules" if score.entailment is None else "model"
    ), []


def _doubts(c: Comparison, score: Score, confidence: float) -> Iterator[Finding]:
    policy = c.policy
    # Written so that a score that is not a number holds.
    if not confidence >= policy.min_confidence:
        is_scattered = score.confidence >= policy.min_confidence
        yield c.finding(
            "confidence",
            c.whole if is_scattered else _doubted(c, score),
            _SCATTERED if is_scattered else _DOUBTED,
            risk=c.risk(),
            sure=False,
            distance=str(c.evidence.distance),
            confidence=_floor(confidence),
            threshold=f"{policy.min_confidence:g}",
        )
    least = 0 if "similarity" in policy.disabled_rules else policy.min_similarity
    if least and not score.similarity >= least:
        yield c.finding(
            "similarity", c.whole, _UNLIKE, risk=c.risk(), similarity=_floor(score.similarity), threshold=f"{least:g}"
        )


def _doubted(c: Comparison, score: Score) -> Span:
    positions = c.written.positions[slice(*score.doubted)] if score.doubted else []
    return (min(positions), max(positions) + 1) if positions else c.whole


def _floor(share: float) -> str:
    """Rounds down, so that 0.818 is not shown as the 0.82 that it fell short of."""
    return f"{share:.6f}"[:-4]


def _stated_risk(c: Comparison) -> Risk:
    """Medium is for an assertion that failed, so one that passed is high or low."""
    return "high" if c.risk() == "high" else "low"


def _passages(examined: Sequence[Examined], claims: Sequence[ClaimResult]) -> tuple[Citation, ...]:
    cited = [citation for claim in claims for citation in claim.citations]
    seen = (sentence for each in examined for sentence in each.comparison.evidence.candidates[:_PASSAGES])
    found: dict[tuple[str, int], Citation] = {}
    for citation in (*cited, *(sentence.source.cite(sentence) for sentence in seen)):
        found.setdefault((citation.source, citation.start), citation)
    return tuple(found.values())
