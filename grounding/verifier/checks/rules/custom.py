"""The policy's own CEL rules, over the facts of a scored answer."""

from collections.abc import Iterator, Sequence
from typing import Any

from core.bilingual import Bilingual
from grounding.verifier.checks.comparison import Comparison
from grounding.verifier.expressions import ExpressionError, holds
from grounding.verifier.language.parsed_text import ParsedText
from grounding.verifier.policy import Policy
from grounding.verifier.submission import Submission
from grounding.verifier.verdict import Finding, Verdict

_HELD = Bilingual("自定义规则“{name}”：{message}", 'Custom rule "{name}": {message}')
_BROKEN = Bilingual("自定义规则“{name}”出错。", 'The custom rule "{name}" failed. ')


def check(
    submission: Submission, comparisons: Sequence[Comparison], verdict: Verdict, policy: Policy
) -> Iterator[Finding]:
    if not policy.custom_rules or "custom" in policy.disabled_rules:
        return
    facts = _facts(submission, [c.claim for c in comparisons], verdict)
    for rule in policy.custom_rules:
        try:
            if holds(rule.hold_if, facts):
                message = _HELD.format(name=rule.name, message=rule.message or rule.hold_if)
                yield Finding("custom", message, 0, len(submission.answer), verdict.risk)
        except ExpressionError as error:
            opening, cause = _BROKEN.format(name=rule.name), error.args[0]
            message = Bilingual(opening.zh + cause.zh, opening.en + cause.en)
            yield Finding("rule_error", message, 0, len(submission.answer), "high")


def _facts(submission: Submission, claims: Sequence[ParsedText], verdict: Verdict) -> dict[str, Any]:
    names = {source.key: source.name for source in submission.corpus.sources}
    proven = [*verdict.claims, *(claim for result in verdict.fields for claim in result.claims)]
    citations = [citation for claim in proven for citation in claim.citations]
    return {
        "answer": submission.answer,
        "question": submission.question or "",
        "risk": verdict.risk,
        "confidence": float(verdict.confidence),
        "values": [
            {
                "kind": value.dimension,
                "unit": value.unit,
                "amount": float(value.amount or 0),
                "text": claim.written(token),
            }
            for claim in claims
            for token in claim.tokens
            if (value := token.value)
        ],
        "parties": [claim.written(token) for claim in claims for token in claim.of_kind("party")],
        "citations": [
            {"source": names[each.source], "article": each.article or "", "quote": each.quote, "ocr": each.ocr}
            for each in citations
        ],
        "fields": {field.name: field.value for field in submission.fields},
    }
