"""A verdict as the command line gives it: in lines for a person, or as a record for a program."""

from collections.abc import Iterator
from typing import Any

from core.bilingual import Bilingual
from grounding.verifier.catalogue import RULES
from grounding.verifier.checks.comparison import excerpt
from grounding.verifier.governing.corpus import Corpus
from grounding.verifier.language.tokens import HAN
from grounding.verifier.verdict import Verdict

_PASSED = Bilingual("通过（置信度 {confidence:.2f}，{risk}风险）", "PASS (confidence {confidence:.2f}, {risk} risk)")
_HELD = Bilingual("拦截（置信度 {confidence:.2f}，{risk}风险）", "HOLD (confidence {confidence:.2f}, {risk} risk)")
_RISKS = {"low": Bilingual("低", "low"), "medium": Bilingual("中", "medium"), "high": Bilingual("高", "high")}
_PAGE = Bilingual("第 {page} 页", "p. {page}")


def _language(answer: str, verdict: Verdict, chosen: str | None) -> str:
    """The answer's own language; for one without letters, its evidence's."""
    text = answer if any(map(str.isalpha, answer)) else "".join(passage.quote for passage in verdict.passages[:1])
    return chosen or ("zh" if HAN.search(text) else "en")


def as_lines(answer: str, verdict: Verdict, corpus: Corpus, language: str | None) -> Iterator[str]:
    language = _language(answer, verdict, language)
    names = {source.key: source.name for source in corpus.sources}
    heading = (_PASSED if verdict.passed else _HELD).in_language(language)
    yield heading.format(confidence=verdict.confidence, risk=_RISKS[verdict.risk].in_language(language))
    for finding in verdict.findings:
        title, message = (each.in_language(language) for each in (RULES[finding.rule], finding.message))
        yield f"  ✗ {title} [{finding.rule}] {message}"
    for claim in verdict.claims:
        yield f"\n{excerpt(answer[claim.start : claim.end])}  ({claim.confidence:.2f})"
        for citation in claim.citations:
            page = _PAGE.format(page=citation.page).in_language(language) if citation.page else None
            place = " ".join(filter(None, (names[citation.source], citation.article, page)))
            yield f"  {place} [{citation.start}, {citation.end}): {excerpt(citation.quote)}"


def as_record(answer: str, verdict: Verdict, language: str | None) -> dict[str, Any]:
    """A citation's `source` is that source's place in the case's list."""
    language = _language(answer, verdict, language)
    return {
        "verdict": "pass" if verdict.passed else "hold",
        "confidence": verdict.confidence,
        "risk": verdict.risk,
        "findings": [
            {"rule": each.rule, "message": each.message.in_language(language), "start": each.start, "end": each.end}
            | ({"field": each.field} if each.field else {})
            for each in verdict.findings
        ],
        "claims": [
            {
                "start": claim.start,
                "end": claim.end,
                "confidence": claim.confidence,
                "status": claim.status,
                "basis": claim.basis,
                "steps": [{"expression": step.expression, "result": step.result} for step in claim.steps],
                "proved_by": claim.proved_by,
                "suggestion": claim.suggestion,
                "citations": [
                    {"source": int(each.source), "start": each.start, "end": each.end, "similarity": each.similarity}
                    for each in claim.citations
                ],
            }
            for claim in verdict.claims
        ],
    }
