"""Every text that a project's reviewers have called right or wrong."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from django.core.management import CommandError

from accounts.models import Project
from grounding.models import Run, StoredVerdict
from grounding.runs.drafts import GONE, Draft
from grounding.runs.generator_findings import is_remark
from grounding.runs.verdicts import judge
from grounding.verifier import RULES, Policy
from grounding.verifier.provers.builtin.scoring import ModelUnavailableError
from grounding.verifier.verdict import Verdict
from ingestion.documents.file_store import DamagedError
from ingestion.models import SnapshotStatus
from review.incidents.models import UPHELD, Method, Origin, Regression, Result
from review.models import Decision, Outcome, TaskKind

BAD_INPUT = 2


@dataclass(frozen=True)
class Judged:
    """`kind` is the reason code of a wrong text, and for a right one the outcome that made it so."""

    run: Run
    verdict: StoredVerdict
    is_right: bool
    kind: str
    at: datetime

    @property
    def id(self) -> str:
        return f"{self.run.pk}:{'right' if self.is_right else 'wrong'}"

    @property
    def draft(self) -> Draft:
        return Draft.from_json(self.verdict.draft)

    @property
    def must_be_held(self) -> bool:
        """A wrong text that the verifier itself has held, at first or in a regression run."""
        if self.is_right:
            return False
        was_held = any(finding.rule in RULES and not is_remark(finding) for finding in self.verdict.detail.findings)
        replays = Regression.objects.filter(incident__run=self.run, method=Method.REPLAY, snapshot=self.run.snapshot_id)
        return was_held or replays.filter(result=Result.PASSED).exists()

    def replay(self, policy: Policy) -> Verdict:
        """Slow. Nothing is stored or released."""
        try:
            return judge(self.run, self.draft, policy)
        except DamagedError as error:
            raise CommandError(f"{error.document.name} is damaged. Run hcp audit.", returncode=BAD_INPUT) from None
        except ModelUnavailableError as error:
            raise CommandError(str(error), returncode=BAD_INPUT) from None


def project_named(slug: str) -> Project:
    if project := Project.objects.filter(slug=slug).first():
        return project
    known = ", ".join(Project.objects.order_by("slug").values_list("slug", flat=True)) or "none"
    raise CommandError(f"There is no project {slug}. Projects: {known}.", returncode=BAD_INPUT)


def regression_set(project: Project) -> list[Judged]:
    """Oldest first. Where one text was judged twice, as when a confirmed answer escaped, the later word stands."""
    latest = {}
    for judged in sorted([*_decided(project), *_escaped(project)], key=lambda judged: judged.at):
        run, draft = judged.run, judged.draft
        if not draft.is_empty and draft.answer != GONE and run.snapshot.status == SnapshotStatus.SEALED:
            said = (draft.answer, *((field.name, field.value) for field in draft.fields), *draft.citations)
            latest[run.snapshot_id, run.question, tuple(run.scope), said] = judged
    return list(latest.values())


def _decided(project: Project) -> Iterator[Judged]:
    decisions = Decision.objects.filter(task__project=project, task__run__isnull=False)
    dismissed = set(project.incidents.exclude(UPHELD).values_list("decision", flat=True))
    related = ("verdict", "task__run__verdict", "task__run__release", "task__run__snapshot")
    for decision in decisions.select_related(*related).order_by("pk").iterator():
        run = decision.task.run
        assert run is not None
        first = run.release if decision.task.kind == TaskKind.SPOT_CHECK else run.verdict
        if first and decision.pk not in dismissed and decision.outcome in (Outcome.REJECTED, Outcome.CORRECTED):
            yield Judged(run, first, False, decision.reason_code, decision.created_at)
        if decision.verdict and decision.outcome != Outcome.REJECTED:
            yield Judged(run, decision.verdict, True, decision.outcome, decision.created_at)


def _escaped(project: Project) -> Iterator[Judged]:
    escapes = project.incidents.filter(UPHELD, origin=Origin.ESCAPE)
    for incident in escapes.select_related("run__release", "run__snapshot"):
        if incident.run.release:
            yield Judged(incident.run, incident.run.release, False, incident.reason_code, incident.created_at)
