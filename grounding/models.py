import uuid
from functools import cached_property

import msgspec
from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils.translation import gettext_lazy as _

from accounts.models import ApiKey, Project, User
from audit.triggers import append_only, frozen
from core.jobs import Job
from grounding.verifier.verdict import Verdict
from ingestion.models import Snapshot


class PolicyVersion(models.Model):
    """One version of a project's policy. `settings` is a `grounding.verifier.Policy` as JSON."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="policies", db_index=False)
    number = models.PositiveIntegerField()
    settings = models.JSONField()
    note = models.CharField(max_length=200, blank=True)
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "number"], name="one_policy_a_number")]
        triggers = append_only()


class Risk(models.TextChoices):
    LOW = "low", _("Low risk")
    MEDIUM = "medium", _("Medium risk")
    HIGH = "high", _("High risk")


class RunKind(models.TextChoices):
    VERIFICATION = "verification", _("Verification")
    ANSWER = "answer", _("Answer")
    EXTRACTION = "extraction", _("Extraction")


class RunStatus(models.TextChoices):
    QUEUED = "queued", _("Queued")
    RUNNING = "running", _("Running")
    RELEASED = "released", _("Released")
    PENDING_REVIEW = "pending_review", _("Awaiting legal review")
    REJECTED = "rejected", _("Rejected")
    NO_EVIDENCE = "no_evidence", _("No evidence")
    WITHDRAWN = "withdrawn", _("Withdrawn")
    FAILED = "failed", _("Failed")


UNDER_WAY = (RunStatus.QUEUED, RunStatus.RUNNING)


class Releaser(models.TextChoices):
    VERIFIER = "verifier", _("Released by the verifier")
    REVIEWER = "reviewer", _("Released by a reviewer")


class Run(Job):
    """One request, and what became of it. As a job it is finished once it has its first verdict."""

    task_name = "grounding.workers.verify_run"
    queue = "models"
    # A run that waits for its generator's draft is unfinished, though it has no time to wake at yet.
    UNFINISHED = models.Q(status__in=UNDER_WAY)

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    project = models.ForeignKey(Project, models.PROTECT, related_name="runs", db_index=False)
    snapshot = models.ForeignKey(Snapshot, models.PROTECT, related_name="runs")
    policy = models.ForeignKey(PolicyVersion, models.PROTECT, related_name="runs")
    kind = models.CharField(max_length=16, choices=RunKind, default=RunKind.VERIFICATION)
    api_key = models.ForeignKey(ApiKey, models.PROTECT, null=True, related_name="runs")
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="runs")

    question = models.TextField(blank=True)
    # Ids of the documents in scope. Empty means the whole snapshot.
    scope = ArrayField(models.UUIDField(), default=list)
    # The law as the snapshot had it, even where a later version has changed it.
    historical = models.BooleanField(default=False)
    # What is to be verified: a `grounding.runs.drafts.Draft` as JSON. Unproven, so never shown to an app as an answer.
    draft = models.JSONField()
    # What a generator said about that draft: `grounding.runs.generator_findings.Remarks` as JSON.
    remarks = models.JSONField(default=dict)
    # The draft is provisions that code quoted, with no LLM.
    quoted = models.BooleanField(default=False)
    # The run whose request this one makes again, and the incident whose fix it is meant to show.
    repeats = models.ForeignKey("self", models.PROTECT, null=True, related_name="repetitions")
    incident = models.CharField(max_length=64, blank=True)

    status = models.CharField(max_length=16, choices=RunStatus, default=RunStatus.QUEUED)
    verdict = models.OneToOneField("StoredVerdict", models.PROTECT, null=True, related_name="+")
    # The verdict on the text that was released, which a reviewer may have corrected.
    release = models.ForeignKey("StoredVerdict", models.PROTECT, null=True, related_name="+")
    released_by = models.CharField(max_length=16, choices=Releaser, null=True)
    created_at = models.DateTimeField(auto_now_add=True)
    settled_at = models.DateTimeField(null=True)

    class Meta(Job.Meta):
        indexes = [
            *Job.Meta.indexes,
            models.Index(fields=["project", "-created_at"], name="run_by_age"),
            models.Index(fields=["snapshot"], condition=models.Q(status="withdrawn"), name="run_withdrawn"),
        ]
        triggers = frozen(
            "id", "project", "snapshot", "policy", "kind", "question", "scope", "historical", "incident", "created_at"
        )

    @property
    def is_finished(self) -> bool:
        return self.status not in UNDER_WAY


class StoredVerdict(models.Model):
    """A draft, and what the verifier decided about it. `content` is a `Verdict` as JSON."""

    run = models.ForeignKey(Run, models.PROTECT, related_name="verdicts")
    policy = models.ForeignKey(PolicyVersion, models.PROTECT, related_name="+", db_index=False)
    draft = models.JSONField()
    content = models.JSONField()
    passed = models.BooleanField()
    confidence = models.FloatField()
    risk = models.CharField(max_length=8, choices=Risk)
    rules = ArrayField(models.TextField())
    cited_documents = ArrayField(models.UUIDField())
    sha256 = models.CharField(max_length=64)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        triggers = append_only()

    @property
    def answer(self) -> str:
        return str(self.draft["answer"])

    @cached_property
    def detail(self) -> Verdict:
        return msgspec.convert(self.content, Verdict)


class Recheck(Job):
    """A reviewer's text for a run, verified before anyone signs it. Scratch work: signing stores the verdict."""

    task_name = "grounding.workers.verify_recheck"
    queue = "models"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    run = models.ForeignKey(Run, models.PROTECT, related_name="rechecks")
    policy = models.ForeignKey(PolicyVersion, models.PROTECT, related_name="+", db_index=False)
    draft = models.JSONField()
    content = models.JSONField(null=True)
    created_at = models.DateTimeField(auto_now_add=True)

    @property
    def detail(self) -> Verdict | None:
        return msgspec.convert(self.content, Verdict) if self.content else None
