"""Which runs a purge reaches, on whatever snapshot they were made."""

from dataclasses import dataclass, field
from uuid import UUID

from django.db.models import Q, QuerySet

from compliance.traces import Traces
from grounding.models import Recheck, Run, RunStatus, StoredVerdict
from grounding.runs.drafts import Draft
from grounding.runs.verdicts import citations_of
from grounding.verifier.verdict import Verdict

RUNS_A_QUERY = 200


@dataclass
class Reach:
    # Their answer derives from the document, so they are ended and erased whole.
    resting: set[UUID] = field(default_factory=set)
    # Their answer stands on other documents. They lose only what they hold of this one.
    touched: set[UUID] = field(default_factory=set)

    def __or__(self, other: "Reach") -> "Reach":
        resting = self.resting | other.resting
        return Reach(resting, (self.touched | other.touched) - resting)


def documents_behind(verdict: Verdict) -> set[str]:
    """Those that it cites for its claims or, if there are none, against them."""
    against = [finding.evidence for finding in verdict.findings if finding.evidence]
    return {citation.source for citation in citations_of(verdict) or against}


def said_in(stored_draft: object) -> list[str]:
    draft = Draft.from_json(stored_draft)
    return [draft.answer, *draft.values.values()]


def reach_of(document_id: UUID, traces: Traces, runs: QuerySet[Run]) -> Reach:
    candidates = _mentioning(document_id, runs) | _with_traces(traces, runs)
    resting = {
        run.pk
        for run in runs.filter(pk__in=candidates).select_related("verdict", "release").iterator(RUNS_A_QUERY)
        if _rests_on(document_id, traces, run)
    }
    # Runs that shared one review were released with one run's verdict.
    resting |= set(Run.objects.filter(release__run__in=resting).values_list("pk", flat=True))
    return Reach(resting, candidates - resting)


def _mentioning(document_id: UUID, runs: QuerySet[Run]) -> set[UUID]:
    mentions = Q(scope=[document_id]) | Q(remarks__icontains=str(document_id))
    for model in (StoredVerdict, Recheck):
        mentions |= Q(pk__in=model.objects.filter(run__in=runs, content__icontains=str(document_id)).values("run"))
    return set(runs.filter(mentions).values_list("pk", flat=True))


def _with_traces(traces: Traces, runs: QuerySet[Run]) -> set[UUID]:
    tables = [
        runs.values_list("pk", "question", "messages", "metadata", "draft", "remarks"),
        *(model.objects.filter(run__in=runs).values_list("run", "draft") for model in (StoredVerdict, Recheck)),
    ]
    return {pk for rows in tables for pk, *texts in rows.iterator(RUNS_A_QUERY) if traces.are_in(texts)}


def _rests_on(document_id: UUID, traces: Traces, run: Run) -> bool:
    verdicts = _standing_verdicts(run)
    behind = {UUID(key) for stored in verdicts for key in documents_behind(stored.detail)}
    if document_id in behind or run.scope == [document_id]:
        return True
    traces.spare(behind)
    if behind:
        return traces.are_in([said_in(stored.draft) for stored in verdicts])
    drafts = [stored.draft for stored in verdicts] or [run.draft]
    return traces.are_in([run.question, *map(said_in, drafts)])


def _standing_verdicts(run: Run) -> list[StoredVerdict]:
    """Once a text is released, the verdicts before it are history. While it is held, any may yet be signed."""
    if run.released_by and run.release:
        return [run.release]
    if run.status == RunStatus.PENDING_REVIEW:
        return list(run.verdicts.all())
    return [stored for stored in (run.verdict, run.release) if stored]
