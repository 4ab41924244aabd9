"""Doubts about a draft that the verifier cannot see, mostly its generator's. Each is a finding, and holds the run."""

from dataclasses import dataclass, replace

from core.bilingual import Bilingual
from grounding.runs.drafts import Draft
from grounding.verifier.gate import highest
from grounding.verifier.verdict import Citation, Finding, Risk, Verdict

NO_EVIDENCE = "no_evidence"
NOT_FOUND = "not_found"
UNSURE = "unsure"
DISAGREEMENT = "disagreement"
BAD_QUOTE = "bad_quote"
MISFIT = "misfit"
UNREAD = "unread"
INCOMPLETE = "incomplete"
SEVERAL_FIT = "several_fit"
WITHDRAWN_BEFORE = "withdrawn_before"

RULES = {
    NO_EVIDENCE: Bilingual("未找到依据", "No evidence"),
    NOT_FOUND: Bilingual("未找到该字段", "Field not found"),
    UNSURE: Bilingual("模型不确定", "The model is unsure"),
    DISAGREEMENT: Bilingual("多次生成不一致", "Samples disagree"),
    BAD_QUOTE: Bilingual("引文无效", "Quote dropped"),
    MISFIT: Bilingual("引文与字段不符", "Quote does not fit the field"),
    UNREAD: Bilingual("部分内容未读到", "Part not read"),
    INCOMPLETE: Bilingual("列表可能不全", "List may be incomplete"),
    SEVERAL_FIT: Bilingual("多份文件相符", "Several documents fit"),
    WITHDRAWN_BEFORE: Bilingual("曾被撤回", "Withdrawn before"),
}
# Apps see these while a run is held, so they are fixed wording that repeats nothing the model wrote.
MESSAGES = {
    NO_EVIDENCE: Bilingual(
        "在快照中未找到依据。这并不表示答案是否定的。",
        "No evidence was found in the snapshot. That does not mean that the answer is no.",
    ),
    NOT_FOUND: Bilingual(
        "在文档中未找到。这并不表示文档作了否定约定。",
        "Not found in the document. That does not mean that the document says no.",
    ),
    UNSURE: Bilingual("模型表示无法确定。", "The model could not tell."),
    DISAGREEMENT: Bilingual(
        "多次生成的结果不一致，或文档不同位置的说法不一致。",
        "The samples disagree, or different parts of the document do.",
    ),
    BAD_QUOTE: Bilingual(
        "模型给出的引文不在其所指的行中，已弃用。", "A quote is not in the line that the model named, and was dropped."
    ),
    MISFIT: Bilingual(
        "引文确在文档中，但不是该字段所需的内容。", "A quote is in the document, but is not what this field asks for."
    ),
    UNREAD: Bilingual(
        "模型的输出被截断或格式有误，拆小重试后仍不可用。",
        "The model's output was cut off or malformed, even in smaller pieces.",
    ),
    INCOMPLETE: Bilingual("列表已达条数上限，可能还有遗漏。", "The list is full, so it may be incomplete."),
    SEVERAL_FIT: Bilingual(
        "有多份合同对此各有约定。请说明指哪一份。", "Several contracts each have a term on this. Say which is meant."
    ),
    WITHDRAWN_BEFORE: Bilingual(
        "同一问题的同一回答此前放行后又被撤回。", "The same answer to this question was released once, and withdrawn."
    ),
}


@dataclass(frozen=True)
class Remarks:
    findings: tuple[Finding, ...] = ()
    passages: tuple[Citation, ...] = ()  # what the generator was shown


def remark(rule: str, field: str | None = None) -> Finding:
    risk: Risk = "low" if rule in (NO_EVIDENCE, NOT_FOUND) else "medium"
    return Finding(rule, MESSAGES[rule], 0, 0, risk, field=field)


def is_remark(finding: Finding) -> bool:
    return finding.message == MESSAGES.get(finding.rule)


def with_remarks(draft: Draft, verdict: Verdict, remarks: Remarks) -> Verdict:
    seen = {(passage.source, passage.start, passage.end) for passage in verdict.passages}
    unseen = [passage for passage in remarks.passages if (passage.source, passage.start, passage.end) not in seen]
    verdict = replace(verdict, passages=(*verdict.passages, *unseen))
    if not remarks.findings:
        return verdict
    risks = [finding.risk for finding in (*remarks.findings, *verdict.findings)]
    # A value in doubt is as risky as what it states.
    doubted = {finding.field for finding in remarks.findings}
    risks += [field.risk for field in verdict.fields if field.name in doubted]
    risks += [verdict.risk] if draft.answer and None in doubted else []
    fields = []
    for field in verdict.fields:
        own = tuple(finding for finding in remarks.findings if finding.field == field.name)
        fields.append(replace(field, passed=field.passed and not own, findings=(*own, *field.findings)))
    return replace(
        verdict,
        passed=False,
        risk=highest(risks),
        findings=(*remarks.findings, *verdict.findings),
        fields=tuple(fields),
        provisional=None if None in doubted else verdict.provisional,
    )
