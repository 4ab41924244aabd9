"""Verifies extracted fields: each is a short answer to the question that its name asks."""

import re
import statistics
from collections.abc import Iterator, Sequence
from dataclasses import replace

from core.bilingual import Bilingual
from grounding.verifier.policy import Policy
from grounding.verifier.submission import Field, Submission, SuppliedCitation
from grounding.verifier.verdict import FieldResult, Finding, Verdict

_OUTLIER = Bilingual(
    "生成模型对“{name}”的置信度为 {own:.2f}，远低于其余字段（{others:.2f}）。",
    'The generator\'s confidence in "{name}" is {own:.2f}, far below that in the other fields ({others:.2f}).',
)
_UNIFORM = Bilingual(
    "各字段的置信度几乎相同（标准差 {deviation:.3f}），而“{name}”未能证实。",
    'The generator is equally sure of every field (standard deviation {deviation:.3f}), yet "{name}" is unproven.',
)


def as_submission(field: Field, parent: Submission) -> Submission:
    if field.quote and field.is_settled:
        # Its label would only mislead: "End date" shares more words with "Dated 12 May" than with "until 31 May".
        return Submission(field.quote, "", parent.corpus, [SuppliedCitation(quote=field.quote)])
    name = field.label or re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", field.name)
    question = f"What is the {name}?" if name.isascii() else f"{name}是什么？"
    if name.isascii() and not field.label and "。" in field.value:
        question = ""  # an identifier asks nothing of a Chinese sentence
    elif field.value.endswith(("。", ".")) and name.casefold() in field.value.casefold():
        question = ""  # a sentence that names its field needs no question to be read
    citations = [SuppliedCitation(quote=field.quote)] if field.quote else []
    return Submission(field.value, question, parent.corpus, citations)


def results(fields: Sequence[Field], verdicts: Sequence[Verdict], policy: Policy) -> tuple[FieldResult, ...]:
    found = []
    for field, verdict in zip(fields, verdicts, strict=True):
        verdict = _about_value(field, verdict) if field.is_settled else verdict
        spread = [] if "spread" in policy.disabled_rules else list(_spread(field, verdict, fields, policy))
        findings = tuple(replace(finding, field=field.name) for finding in (*verdict.findings, *spread))
        citations = tuple(dict.fromkeys(citation for claim in verdict.claims for citation in claim.citations))
        found.append(
            FieldResult(field.name, not findings, verdict.confidence, verdict.risk, citations, findings, verdict.claims)
        )
    return tuple(found)


def _about_value(field: Field, verdict: Verdict) -> Verdict:
    """The verdict on a value's sentence, with offsets into the value."""
    whole = len(field.value)
    findings = tuple(replace(each, start=0, end=whole, replacement=None) for each in verdict.findings)
    return replace(
        verdict, findings=findings, claims=tuple(replace(each, start=0, end=whole) for each in verdict.claims)
    )


def _spread(field: Field, verdict: Verdict, fields: Sequence[Field], policy: Policy) -> Iterator[Finding]:
    reported = [each.confidence for each in fields if each.confidence is not None]
    if len(reported) < policy.spread_min_fields:
        return
    name, typical, deviation = field.label or field.name, statistics.median(reported), statistics.pstdev(reported)
    if field.confidence is not None and typical - field.confidence >= policy.spread_gap:
        message = _OUTLIER.format(name=name, own=field.confidence, others=typical)
        yield Finding("spread", message, 0, len(field.value), verdict.risk)
    elif deviation < policy.spread_min_deviation and any(each.rule != "sign_off" for each in verdict.findings):
        yield Finding("spread", _UNIFORM.format(name=name, deviation=deviation), 0, len(field.value), verdict.risk)
