"""A stored verdict, laid out for a page: the answer as its reader sees it, its claims, and the text behind them."""

from dataclasses import dataclass
from typing import Any

from grounding.generation.results import results_of
from grounding.models import Run, StoredVerdict
from grounding.pages.answer_html import answer_html, claim_text
from grounding.runs.drafts import Draft
from grounding.runs.verdicts import citations_of, claims_of
from grounding.verifier.verdict import Citation, ClaimResult, Finding, Verdict

IN_DOUBT = ("refuted", "unproven")


@dataclass(frozen=True)
class Passage:
    number: int
    document_name: str
    citation: Citation
    role: str

    def holds(self, other: Citation) -> bool:
        own = self.citation
        return own.source == other.source and own.start <= other.start and other.end <= own.end


def verdict_view(run: Run, stored: StoredVerdict) -> dict[str, Any]:
    verdict, claims = stored.detail, claims_of(run, stored)
    passages = _passages(run, verdict)
    of_answer = [finding for finding in verdict.findings if not finding.field]
    doubted = [claim for claim in claims if claim.status in IN_DOUBT]
    marks = [(each.start, each.end, "wrong") for each in of_answer if doubted]
    marks += [(claim.start, claim.end, "wrong") for claim in doubted if not _findings_in(claim, of_answer)]
    placed = {finding for claim in claims for finding in _findings_in(claim, of_answer)}
    return {
        "stored": stored,
        "html": answer_html(stored.answer, marks),
        "findings": [finding for finding in of_answer if finding not in placed],
        "claims": [
            {
                "claim": claim,
                "text": claim_text(stored.answer[claim.start : claim.end]),
                "findings": _findings_in(claim, of_answer),
                "passages": _holding(passages, claim.citations),
            }
            for claim in claims
        ],
        "fields": _fields(run, stored, passages),
        "passages": passages,
    }


def _findings_in(claim: ClaimResult, findings: list[Finding]) -> list[Finding]:
    return [each for each in findings if claim.start <= each.start < claim.end and each.end <= claim.end]


def _passages(run: Run, verdict: Verdict) -> list[Passage]:
    """The governing provisions, then whatever else is cited."""
    roles = [(each.citation, str(each.role)) for each in verdict.provisions]
    roles += [(citation, "") for citation in citations_of(verdict)]
    documents = run.snapshot.documents.filter(pk__in={citation.source for citation, _ in roles})
    names = {str(pk): name for pk, name in documents.values_list("pk", "name")}
    passages: list[Passage] = []
    for citation, role in roles:
        if not any(passage.holds(citation) for passage in passages):
            passages.append(Passage(len(passages) + 1, names[citation.source], citation, role))
    return passages


def _holding(passages: list[Passage], citations: tuple[Citation, ...]) -> list[Passage]:
    return [passage for passage in passages if any(map(passage.holds, citations))]


def _fields(run: Run, stored: StoredVerdict, passages: list[Passage]) -> list[dict[str, Any]]:
    drafted = {field.name: field for field in Draft.from_json(stored.draft).fields}
    labels = {result.name: result.label for result in results_of(run)}
    return [
        {
            "label": labels.get(result.name) or field.label or field.name,
            "value": field.value,
            "passed": result.passed,
            "findings": [finding for finding in stored.detail.findings if finding.field == result.name],
            "passages": _holding(passages, result.citations),
        }
        for result in stored.detail.fields
        if (field := drafted.get(result.name))
    ]
