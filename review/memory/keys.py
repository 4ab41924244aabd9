"""When two doubts are the same doubt: the same claim, on the same evidence, with the same facts behind it."""

from collections.abc import Sequence
from functools import cached_property
from uuid import UUID

from audit.hashing import canonical_sha256
from core.folding import fold
from grounding.models import Run
from grounding.runs.drafts import Draft
from grounding.runs.verdicts import evidence_in
from grounding.verifier import RULES
from grounding.verifier.answer.claims import Claim
from grounding.verifier.answer.splitting import parse_answer
from grounding.verifier.verdict import Citation, ClaimResult, Finding, Verdict
from ingestion.models import Document
from review.decisions.citations import bearing_citations
from review.decisions.findings import ABOUT_THE_WHOLE, REQUESTS_FOR_REVIEW, findings_on
from review.decisions.wording import as_read, bears_on, share_found, values_in
from review.decisions.work import Work, words_of

# A project that asks for a person, or a check that did not run, is not answered by an earlier signature.
REMEMBERED_RULES = RULES.keys() - REQUESTS_FOR_REVIEW - ABOUT_THE_WHOLE - {"no_claim", "unchecked"}
# These doubt only whether the words say what the evidence does, which no question changes.
ABOUT_WORDING = {"confidence", "similarity", "wording"}
# A claim restates its evidence when each has this share of the other's words.
RESTATING = 0.5


def doubt_keys(run: Run, draft: Draft, verdict: Verdict) -> dict[int, str]:
    """A key for each claim in doubt, by its place among the verdict's claims, if a signature on it may be kept."""
    keys, doubts = {}, _Doubts(run, draft, verdict)
    for index, claim in enumerate(verdict.claims):
        findings = findings_on(claim, verdict)
        if findings and all(each.rule in REMEMBERED_RULES for each in findings):
            keys[index] = doubts.key(claim, findings)
    return keys


def keys_by_part(run: Run, original: Draft, held: Verdict, work: Work) -> dict[int, str]:
    claims = {words_of(original.answer, claim.start, claim.end): index for index, claim in enumerate(held.claims)}
    keys = doubt_keys(run, original, held)
    return {index: keys[claims[span]] for index, span in enumerate(work.original_spans()) if claims.get(span) in keys}


class _Doubts:
    def __init__(self, run: Run, draft: Draft, verdict: Verdict) -> None:
        self.run, self.answer, self.verdict = run, draft.answer, verdict

    @cached_property
    def written(self) -> list[Claim]:
        return parse_answer(self.answer, self.run.question).claims

    def key(self, claim: ClaimResult, findings: Sequence[Finding]) -> str:
        text = self.answer[slice(*words_of(self.answer, claim.start, claim.end))]
        written = [each for each in self.written if each.start < claim.end and claim.start < each.end]
        cited = bearing_citations(claim, text, findings)
        qualifying = [each.citation for each in self.verdict.provisions if each.role != "evidence"]
        evidence = [*cited, *(each.evidence for each in findings if each.evidence)]
        evidence += [each for each in qualifying if bears_on(each.quote, text)]
        stands_alone = _only_restates(claim, text, cited, findings) and all(each.reply is None for each in written)
        return canonical_sha256(
            {
                "claim": list(map(_words, [text, *as_read(claim, written)])),
                "findings": sorted(
                    [each.rule, each.risk, _words(self.answer[max(each.start, claim.start) : each.end])]
                    for each in findings
                ),
                "evidence": sorted({f"{self.origins[each.source]} {_words(each.quote)}" for each in evidence}),
                "facts": None if stands_alone else list(map(_words, [*self.run.earlier, self.run.question])),
                # With nothing to cite, or a claim that something is absent, any document might matter.
                "library": None
                if cited and claim.basis != "absent"
                else [self.run.snapshot_id, *map(str, self.run.scope)],
                "historical": self.run.historical,
            }
        )

    @cached_property
    def origins(self) -> dict[str, str]:
        """Names each document through all its versions. Contracts on one form share their words, and not this."""
        documents = Document.objects.filter(pk__in={each.source for each in evidence_in(self.verdict)})
        return {
            str(pk): _first_version(pk).sha256 if predecessor else sha256
            for pk, sha256, predecessor in documents.values_list("pk", "sha256", "predecessors")
        }


def _first_version(document_id: UUID) -> Document:
    versions = [Document.objects.get(pk=document_id)]
    while (earlier := versions[-1].predecessors.order_by("created_at").first()) and earlier not in versions:
        versions.append(earlier)
    return versions[-1]


def _only_restates(claim: ClaimResult, text: str, cited: Sequence[Citation], findings: Sequence[Finding]) -> bool:
    """Any other claim may rest on what the asker said, so it is remembered for that question alone."""
    evidence = " ".join(citation.quote for citation in cited)
    return (
        claim.basis in (None, "source")
        and all(each.rule in ABOUT_WORDING and each.risk != "high" for each in findings)
        and values_in(text) <= values_in(evidence)
        and min(share_found(text, evidence), share_found(evidence, text)) >= RESTATING
    )


def _words(text: str) -> str:
    return fold(text.replace("**", "")).text.strip()
