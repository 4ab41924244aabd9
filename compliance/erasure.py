"""Where runs and reviews keep text, and how a purge blanks it."""

from collections.abc import Iterable
from typing import Any
from uuid import UUID

from django.db.models import Model

from audit.triggers import erasing
from compliance.reach import documents_behind, said_in
from compliance.seals import leave_tombstone
from compliance.traces import Traces
from compliance.verdict_erasure import VerdictErasure
from grounding.generation.models import Example, Exchange, Generation
from grounding.models import Recheck, Run, StoredVerdict
from grounding.runs.drafts import GONE, Draft
from grounding.runs.verdict_json import load_verdict, verdict_json
from ingestion.documents.standing import FALLEN
from ingestion.models import Document, Standing
from review.coach.erasure import erase_lessons
from review.incidents.models import Incident, Mistake
from review.integrations.webhooks.outbox import forget_metadata
from review.models import ActionItem, Note, Signature, Suspension, UnsentForm, WorkingCopy

ERASED_DRAFT = Draft(GONE).to_json()
THROUGH_TASK = ("task__run", "task__referrals__run")

# What people wrote, or HCP copied: each table, its path to the project, its paths to a run, and its columns.
WRITTEN: list[tuple[type[Model], str, tuple[str, ...], tuple[str, ...]]] = [
    (Signature, "task__project", THROUGH_TASK, ("note", "overruling", "plan")),
    (Note, "task__project", THROUGH_TASK, ("text",)),
    (ActionItem, "task__project", (), ("text",)),
    (Suspension, "project", (), ("reason",)),
    (Incident, "project", ("run",), ("field", "note", "dismissal")),
    (Mistake, "incident__project", ("incident__run",), ("expected", "written")),
]
# Reviewers' unsigned work, which is deleted whole.
SCRATCH: list[tuple[type[Model], tuple[str, ...]]] = [(WorkingCopy, ("current", "proposed")), (UnsentForm, ("values",))]


class Erasure:
    def __init__(self, document: Document, traces: Traces) -> None:
        self.document, self.key, self.traces = document, str(document.pk), traces
        self.verdicts = VerdictErasure(self.key, traces, FALLEN[Standing.PURGED].format(name=document.name))

    def erase_run(self, run: Run) -> None:
        """For a run that rests on the document: its question, answer, findings and notes are all about it."""
        messages = [message | {"content": GONE} for message in run.messages]
        self.change(run, question=run.question and GONE, messages=messages, draft=ERASED_DRAFT, remarks={})
        for stored in _verdicts_of(run):
            self._empty(stored)
        for consultation in run.consultations.filter(wake_at__isnull=False):
            consultation.finish(verdict=None)
        for model, _project, paths, columns in WRITTEN:
            for row in _rows_of(run, model, paths):
                self.change(row, **{column: GONE for column in columns if getattr(row, column)})
        run.tasks.update(title=run.question, excerpt=GONE, search_text=GONE, finding=None)
        for model, _columns in SCRATCH:
            for row in _rows_of(run, model, THROUGH_TASK):
                row.delete()
        self._erase_metadata(run)
        self._erase_prompts(run.pk)

    def erase_parts(self, run: Run) -> None:
        """For a run that rests on other documents. What was released stays released."""
        for stored in _verdicts_of(run):
            self._erase_from_verdict(run, stored)
        first = run.verdicts.filter(pk=run.verdict_id).first() if run.verdict_id else None
        is_draft_gone = bool(first and first.answer == GONE) or self.traces.are_in(said_in(run.draft))
        remarks = {} if is_draft_gone else self._without_passages(run.remarks)
        messages = [message | {"content": self.traces.blanked(message["content"])} for message in run.messages]
        draft = ERASED_DRAFT if is_draft_gone else self.traces.blanked(run.draft)
        self.change(run, draft=draft, remarks=remarks, question=self.traces.blanked(run.question), messages=messages)
        if run.question == GONE:
            run.tasks.update(title=GONE, search_text=GONE)
        if is_draft_gone:
            run.tasks.update(excerpt=GONE, search_text=GONE)
        if first and any(finding.message == self.verdicts.notice for finding in first.detail.findings):
            run.tasks.update(finding=None)
            Mistake.objects.filter(incident__run=run).update(expected="", written="")
        self._erase_metadata(run)
        self._erase_prompts(run.pk)

    def erase_written(self) -> None:
        """A reviewer may have typed the document's words into a note on any run, or on none."""
        for model, project, _paths, columns in WRITTEN:
            for row in model._default_manager.filter(**{project: self.document.project_id}).iterator(200):
                self.change(row, **{column: self.traces.blanked(getattr(row, column)) for column in columns})
        for model, columns in SCRATCH:
            for row in model._default_manager.filter(task__project=self.document.project_id):
                if self.traces.are_in([getattr(row, column) for column in columns]):
                    row.delete()

    def prompted_runs(self) -> set[UUID]:
        """Runs on any snapshot whose prompts quote the document, as they do once a lesson from it is an example."""
        taught = Exchange.objects.filter(generation__run__project=self.document.project_id).exclude(
            generation__examples=[]
        )
        prompts = taught.values_list("generation", "system", "user").iterator(200)
        return {run_id for run_id, *texts in prompts if self.traces.are_in(texts)}

    def erase_examples(self, prompted_runs: Iterable[UUID]) -> None:
        erase_lessons(self.document, self.traces.are_in)
        for example in Example.objects.filter(project=self.document.project_id):
            if self.traces.are_in([example.question, example.evidence, example.wrong, example.right, example.reason]):
                example.delete()
        for run_id in prompted_runs:
            self._erase_prompts(run_id)

    def change(self, row: Model, **values: Any) -> None:
        if all(getattr(row, column) == value for column, value in values.items()):
            return
        for column, value in values.items():
            setattr(row, column, value)
        with erasing(type(row)):
            row.save(update_fields=list(values))
        leave_tombstone(self.document.project_id, row, self.key)

    def _erase_from_verdict(self, run: Run, stored: StoredVerdict | Recheck) -> None:
        if self.traces.are_in(said_in(stored.draft)) or (stored.content and self._derives(run, stored)):
            self._empty(stored)
        elif stored.content:
            verdict = load_verdict(stored.content)
            kept = self.verdicts.without_document(verdict)
            content = stored.content if kept == verdict else verdict_json(kept)
            self.change(stored, draft=self.traces.blanked(stored.draft), content=content)

    def _derives(self, run: Run, stored: StoredVerdict | Recheck) -> bool:
        verdict = load_verdict(stored.content)
        if isinstance(stored, Recheck):
            # Without its citations, it could be signed past the check of their standing.
            return self.key in documents_behind(verdict)
        was_released = run.release is not None and said_in(run.release.draft) == said_in(stored.draft)
        return self.verdicts.proved_any(verdict) and not was_released

    def _empty(self, stored: StoredVerdict | Recheck) -> None:
        content = stored.content and verdict_json(self.verdicts.emptied(load_verdict(stored.content)))
        self.change(stored, draft=ERASED_DRAFT, content=content)

    def _without_passages(self, remarks: dict[str, Any]) -> Any:
        if passages := remarks.get("passages"):
            remarks = remarks | {"passages": [passage for passage in passages if passage["source"] != self.key]}
        return self.traces.blanked(remarks)

    def _erase_metadata(self, run: Run) -> None:
        """The app finds its runs by it, so it stays unless it gives the document away."""
        if self.traces.are_in(list(run.metadata.items())):
            self.change(run, metadata={})
            forget_metadata(run)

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


def _verdicts_of(run: Run) -> list[StoredVerdict | Recheck]:
    return [*run.verdicts.all(), *run.rechecks.all()]


def _rows_of(run: Run, model: type[Model], paths: Iterable[str]) -> Iterable[Model]:
    return {row for path in paths for row in model._default_manager.filter(**{path: run})}
