"""Where runs keep text, and how a purge blanks it."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any
from uuid import UUID

from django.db.models import Model, Q

from audit.triggers import erasing
from compliance.quotations import Quotations
from compliance.seals import leave_tombstone
from grounding.generation.models import Example, Exchange, Generation
from grounding.models import Recheck, Run, StoredVerdict
from grounding.runs.drafts import GONE, Draft
from grounding.runs.verdict_json import load_verdict, verdict_json
from grounding.runs.verdicts import STANDING_RULE, citations_of
from grounding.verifier.verdict import Finding, Verdict
from ingestion.documents.standing import FALLEN
from ingestion.models import Document, Standing
from review.coach.erasure import erase_lessons
from review.incidents.models import Mistake
from review.integrations.webhooks.outbox import forget_metadata
from review.models import Incident, Note, Signature, Task, UnsentForm, WorkingCopy

ERASED_DRAFT = Draft(GONE).to_json()

# Each table, its paths to a run, and the columns whose text may come from the run's documents.
TEXT_OF_RUNS: list[tuple[type[Model], tuple[str, ...], tuple[str, ...]]] = [
    (Task, ("run",), ("excerpt", "search_text")),
    (Signature, ("task__run", "task__referrals__run"), ("note", "overruling")),
    (Note, ("task__run", "task__referrals__run"), ("text",)),
    (Incident, ("run",), ("note",)),
    (Mistake, ("incident__run",), ("expected", "written")),
]


def documents_behind(verdict: Verdict) -> set[str]:
    """Those that it cites, for a claim or against one. What was only retrieved is not among them."""
    evidence = [finding.evidence for finding in verdict.findings if finding.evidence]
    return {citation.source for citation in [*citations_of(verdict), *evidence]}


class Erasure:
    def __init__(self, document: Document, quotations: Quotations) -> None:
        self.document, self.key, self.quotations = document, str(document.pk), quotations

    def erase_run(self, run: Run) -> None:
        """For a run that rests on the document: its answer, findings and notes all derive from it."""
        self._erase_request(run)
        self.change(run, draft=ERASED_DRAFT, remarks={})
        verdicts: list[StoredVerdict | Recheck] = [*run.verdicts.all(), *run.rechecks.all()]
        for stored in verdicts:
            self.change(stored, draft=ERASED_DRAFT, content=stored.content and self._erased(stored.content))
        for model, paths, columns in TEXT_OF_RUNS:
            for row in _rows_of(run, model, paths):
                self.change(row, **{column: GONE for column in columns if getattr(row, column)})
        for task in run.tasks.all():
            self.change(task, finding=None)
        for scratch in (WorkingCopy, UnsentForm):
            scratch.objects.filter(Q(task__run=run) | Q(task__referrals__run=run)).delete()
        self._erase_prompts(run.pk)

    def erase_passages(self, run: Run) -> None:
        """For a run that rests on other documents, and only retrieved or asked about this one."""
        self._erase_request(run)
        verdicts: list[StoredVerdict | Recheck] = [*run.verdicts.all(), *run.rechecks.exclude(content=None)]
        for stored in verdicts:
            verdict = load_verdict(stored.content)
            if (kept := self._without_passages(verdict)) != verdict:
                self.change(stored, content=verdict_json(kept))
        passages = run.remarks.get("passages", [])
        if (others := [passage for passage in passages if passage["source"] != self.key]) != passages:
            Run.objects.filter(pk=run.pk).update(remarks=run.remarks | {"passages": others})
        self._erase_prompts(run.pk)

    def prompted_runs(self) -> set[UUID]:
        """Runs on any snapshot whose prompts quote the document, as they do once a lesson from it is an example."""
        taught = Exchange.objects.filter(generation__run__project=self.document.project_id).exclude(
            generation__examples=[]
        )
        prompts = taught.values_list("generation", "system", "user").iterator(200)
        return {run_id for run_id, *texts in prompts if self.quotations.are_in(texts)}

    def erase_examples(self, prompted_runs: Iterable[UUID]) -> None:
        erase_lessons(self.document.project, self.quotations.are_in, GONE)
        for example in Example.objects.filter(project=self.document.project_id):
            if self.quotations.are_in([example.question, example.evidence, example.wrong, example.right]):
                example.delete()
        for run_id in prompted_runs:
            self._erase_prompts(run_id)

    def _erase_request(self, run: Run) -> None:
        if self.quotations.are_in(run.question):
            self.change(run, question=GONE)
            run.tasks.update(title=GONE, search_text=GONE)
        if self.quotations.are_in(run.messages):
            self.change(run, messages=[message | {"content": GONE} for message in run.messages])
        if self.quotations.are_in(run.metadata):
            self.change(run, metadata={})
            forget_metadata(run)

    def _without_passages(self, verdict: Verdict) -> Verdict:
        passages = tuple(passage for passage in verdict.passages if passage.source != self.key)
        provisions = tuple(each for each in verdict.provisions if each.citation.source != self.key)
        claims = tuple(
            replace(claim, suggestion=None) if self.quotations.are_in(claim.suggestion) else claim
            for claim in verdict.claims
        )
        return replace(verdict, passages=passages, provisions=provisions, claims=claims)

    def _erase_prompts(self, run_id: UUID) -> None:
        Generation.objects.filter(run=run_id).update(server_said="")
        with erasing(Exchange):
            erased = (
                Exchange.objects.filter(generation=run_id)
                .exclude(user=GONE)
                .update(system=GONE, user=GONE, schema="", replies=[])
            )
        if erased:
            leave_tombstone(self.document.project_id, Generation.objects.get(run=run_id), self.key)

    def change(self, row: Model, **values: Any) -> None:
        if all(getattr(row, column) == value for column, value in values.items()):
            return
        for column, value in values.items():
            setattr(row, column, value)
        with erasing(type(row)):
            row.save(update_fields=list(values))
        leave_tombstone(self.document.project_id, row, self.key)

    def _erased(self, content: Any) -> Any:
        verdict = load_verdict(content)
        finding = Finding(STANDING_RULE, FALLEN[Standing.PURGED].format(name=self.document.name), 0, 0, verdict.risk)
        return verdict_json(
            Verdict(verdict.passed, verdict.confidence, verdict.risk, (), (finding,), (), verdict.models)
        )


def _rows_of(run: Run, model: type[Model], paths: Iterable[str]) -> Iterable[Model]:
    return model._default_manager.filter(Q(*((path, run) for path in paths), _connector=Q.OR)).distinct()
