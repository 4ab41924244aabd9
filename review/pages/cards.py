"""One card for each claim: what is in doubt about it, beside the text that bears on it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from core.marking import Piece, marked
from grounding.runs.verdicts import citations_of
from grounding.verifier.verdict import Citation, Finding, Step, Verdict
from review.decisions.assessment import Assessment
from review.decisions.citations import overlap, place_key
from review.decisions.wording import bears_on, changes

MOST_NEARBY = 2
STATES = {
    "doubted": _("In doubt"),
    "refuted": _("Contradicted"),
    "accepted": pgettext_lazy("claim", "Accepted"),
    "overruled": _("Accepted against the source"),
    "changed": pgettext_lazy("claim", "Changed"),
    "added": pgettext_lazy("claim", "Added"),
    "struck": _("Struck out"),
    "recited": _("Citations changed"),
    "signed": _("Signed before"),
    "proven": _("Proven"),
    "plain": _("Asserts nothing"),
}
ROLES = {
    "evidence": pgettext_lazy("provision", "Evidence"),
    "amendment": pgettext_lazy("provision", "Amendment"),
    "exception": pgettext_lazy("provision", "Exception"),
    "definition": pgettext_lazy("provision", "Definition"),
    "nearby": _("Nearest passage"),
}


class Ground(NamedTuple):
    """A passage on a claim's card."""

    citation: Citation
    role: str
    is_cited: bool
    is_far: bool = False  # cited by the reviewer, though it has little in common with the claim

    @property
    def title(self) -> object:
        return ROLES[self.role]

    @property
    def place(self) -> str:
        return ":".join(map(str, place_key(self.citation)))


@dataclass
class Card:
    """`is_signed` says that a signer has accepted whatever is still in doubt."""

    assessment: Assessment
    verdict: Verdict
    held: Verdict
    is_signed: bool
    is_all_settled: bool
    label: str = ""
    number: int = 0
    shared_with: Sequence[int] = ()

    @cached_property
    def state(self) -> str:
        each, part = self.assessment, self.assessment.part
        if part.is_struck:
            return "struck"
        if each.findings and (part.ruling == "accepted" or self.is_signed):
            return "overruled" if each.needs_reason else "accepted"
        if each.findings:
            return "refuted" if any(claim.status == "refuted" for claim in each.claims) else "doubted"
        if part.is_changed:
            return "changed" if part.was.strip() else "added"
        if part.cited or part.uncited:
            return "recited"
        if any(claim.proved_by == "reviewer" for claim in each.claims):
            return "signed"
        if self.is_doubted_elsewhere:
            return "accepted" if self.is_signed or self.is_all_settled else "doubted"
        return "plain" if all(claim.status == "no_assertion" for claim in each.claims) else "proven"

    @property
    def is_doubted_elsewhere(self) -> bool:
        """Its finding is on a lead-in that another card has. In the oldest verdicts no claim has a status."""
        has_statuses = any(claim.status != "unproven" for claim in self.verdict.claims)
        is_doubted = any(claim.status in ("refuted", "unproven") for claim in self.assessment.claims)
        return has_statuses and is_doubted and not self.assessment.findings

    @property
    def findings(self) -> list[Finding]:
        """Words of a lead-in are found at fault once for each claim under it, and shown once."""
        distinct: dict[object, Finding] = {}
        for each in self.assessment.findings:
            distinct.setdefault((each.rule, each.start, each.end) if self.assessment.part.is_lead_in else each, each)
        return list(distinct.values())

    @property
    def title(self) -> object:
        return STATES[self.state]

    @property
    def faults(self) -> list[tuple[int, int, str]]:
        """The words that findings mark. One that marks most of a claim adds nothing to the claim's own colour."""
        length = len(self.assessment.part.text)
        spans = ((max(each.start, 0), min(each.end, length), each) for each in self.assessment.findings)
        telling = (span for span in spans if span[2].replacement is not None or 0 < span[1] - span[0] < length / 2)
        return [(start, end, "unsure" if each.by_model else "wrong") for start, end, each in telling]

    @property
    def pieces(self) -> list[Piece]:
        return [Piece(_plain(piece.text), piece.marks) for piece in marked(self.assessment.part.text, self.faults)]

    @property
    def changes(self) -> list[tuple[str, str]]:
        part = self.assessment.part
        return changes(_plain(part.was), _plain(part.text)) if part.is_changed else []

    @cached_property
    def suggestion(self) -> str | None:
        return self.assessment.suggestion

    @property
    def suggested_changes(self) -> list[tuple[str, str]]:
        return changes(_plain(self.assessment.part.text), _plain(self.suggestion or ""))

    @property
    def steps(self) -> list[Step]:
        return [step for claim in self.assessment.claims for step in claim.steps]

    @cached_property
    def grounds(self) -> list[Ground]:
        """What its findings point to, what it cites, what qualifies it, and failing those the nearest passages."""
        each, text = self.assessment, self.assessment.part.text or self.assessment.part.was
        qualifying = [
            p.citation for p in self.verdict.provisions if p.role != "evidence" and bears_on(p.citation.quote, text)
        ]
        shown: list[Citation] = []
        for citation in (*self._pointed_to(), *each.citations, *qualifying):
            if (citation in each.citations and citation not in shown) or not any(overlap(citation, s) for s in shown):
                shown.append(citation)
        nearby = [c for claim in each.claims for c in claim.citations if not any(overlap(c, s) for s in shown)]
        if each.citations:
            nearby = []
        elif each.part.kind == "whole" and not shown:
            nearby = list(self.verdict.passages)
        return [*(self._ground(c, text) for c in shown), *(Ground(c, "nearby", False) for c in nearby[:MOST_NEARBY])]

    def _pointed_to(self) -> Iterator[Citation]:
        """Each in the passage that holds it, so that it is read in its sentence."""
        each = self.assessment
        around = (*each.citations, *citations_of(self.verdict), *citations_of(self.held), *self.held.passages)
        for finding in self.findings or each.held_for:
            if evidence := finding.evidence:
                yield next(
                    (c for c in around if overlap(c, evidence) and c.start <= evidence.start < evidence.end <= c.end),
                    evidence,
                )

    def _ground(self, citation: Citation, text: str) -> Ground:
        roles = (p.role for p in self.verdict.provisions if p.role != "evidence" and overlap(p.citation, citation))
        is_far = place_key(citation) in self.assessment.part.cited and not bears_on(citation.quote, text)
        return Ground(citation, next(roles, "evidence"), citation in self.assessment.citations, is_far)


def cards_of(
    assessments: Sequence[Assessment], verdict: Verdict, held: Verdict, labels: Mapping[str, str], *, is_signed: bool
) -> list[Card]:
    """Claims and fields in their order, and then what is about the whole."""
    shown = [each for each in assessments if each.needs_ruling or each.part.kind in ("claim", "field")]
    shown.sort(key=lambda each: each.part.kind == "whole")
    is_all_settled = not any(each.is_open for each in shown)
    return [
        Card(each, verdict, held, is_signed, is_all_settled, labels.get(each.part.field or "", ""), number)
        for number, each in enumerate(shown, start=1)
    ]


def _plain(text: str) -> str:
    return text.replace("**", "")
