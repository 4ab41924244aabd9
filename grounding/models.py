import uuid
from functools import cached_property

from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.db import models
from django.utils.translation import gettext_lazy as _

from accounts.models import ApiKey, Project, User
from audit.triggers import append_only, frozen
from core.jobs import Job
from grounding.runs.verdict_json import load_verdict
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
    SHADOWED = "shadowed", _("Recorded in shadow mode")


UNDER_WAY = (RunStatus.QUEUED, RunStatus.RUNNING)
BULK_UNDER_WAY = models.Q(bulk__isnull=False, status__in=UNDER_WAY)


class Releaser(models.TextChoices):
    VERIFIER = "verifier", _("Released by the verifier")
    REVIEWER = "reviewer", _("Released by a reviewer")


class Withdrawal(models.TextChoices):
    ESCAPE = "escape", _("It was reported as wrong")
    SPOT_CHECK = "spot_check", _("It failed a spot check")
    OUTDATED = "outdated", _("An admin found it outdated")
    MISREAD = "misread", _("It rested on a misreading that has been fixed")
    SOURCE_LOST = "source_lost", _("It rested on a document that can no longer be relied on")
    SIGNATURE = "signature", _("A signature that it rested on was withdrawn")
    PURGED = "purged", _("It rested on a document that has been purged")


class Bulk(models.Model):
    """Many verifications that were sent as one request."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    project = models.ForeignKey(Project, models.PROTECT, related_name="bulks")
    snapshot = models.ForeignKey(Snapshot, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)


class ShadowKey(models.Model):
    """A key whose every run is in shadow mode, whatever its requests say."""

    api_key = models.OneToOneField(ApiKey, models.CASCADE, primary_key=True, related_name="shadow")


class Run(Job):
    """One request, and what became of it. As a job it is finished once it has its first verdict."""

    task_name = "grounding.workers.verify_run"
    queue = "models"
    # A run that waits for its draft, its prover or its turn in a bulk is unfinished, with no time to wake at.
    UNFINISHED = models.Q(status__in=UNDER_WAY)
    OUT = models.Q(release__isnull=False) & (
        models.Q(status__in=[RunStatus.RELEASED, RunStatus.PENDING_REVIEW])
        | models.Q(status=RunStatus.REJECTED, kind=RunKind.EXTRACTION)
    )

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    project = models.ForeignKey(Project, models.PROTECT, related_name="runs", db_index=False)
    snapshot = models.ForeignKey(Snapshot, models.PROTECT, related_name="runs")
    policy = models.ForeignKey(PolicyVersion, models.PROTECT, related_name="runs")
    kind = models.CharField(max_length=16, choices=RunKind, default=RunKind.VERIFICATION)
    api_key = models.ForeignKey(ApiKey, models.PROTECT, null=True, related_name="runs")
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="runs")

    question = models.TextField(blank=True)
    # The turns before the question, oldest first, each with a `role` and a `content`.
    messages = models.JSONField(default=list)
    # The app's own. HCP only filters on it and hands it back.
    metadata = models.JSONField(default=dict)
    shadow = models.BooleanField(default=False)
    bulk = models.ForeignKey(Bulk, models.PROTECT, null=True, related_name="runs")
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
    # The verdict on the text that was released, which a reviewer may have corrected. While `released_by` is null,
    # that is only the proven part of a held draft.
    release = models.ForeignKey("StoredVerdict", models.PROTECT, null=True, related_name="+")
    released_by = models.CharField(max_length=16, choices=Releaser, null=True)
    # Of what was released, to know it again: see `grounding.runs.same_answer`.
    fingerprints = ArrayField(models.CharField(max_length=64), default=list)
    withdrawal = models.CharField(max_length=16, choices=Withdrawal, blank=True)
    # Why what was released is no longer today's text: a `code`, and the cause in `zh` and `en`.
    outdated = models.JSONField(null=True)
    # The review that a shadow run would have needed: a `grounding.runs.review_seam.Forecast` as JSON.
    forecast = models.JSONField(null=True)
    created_at = models.DateTimeField(auto_now_add=True)
    settled_at = models.DateTimeField(null=True)

    class Meta(Job.Meta):
        indexes = [
            *Job.Meta.indexes,
            models.Index(fields=["project", "-created_at"], name="run_by_age"),
            models.Index(fields=["project", "created_at"], condition=BULK_UNDER_WAY, name="run_in_bulk"),
            GinIndex(fields=["fingerprints"], name="run_by_fingerprint"),
            GinIndex(fields=["metadata"], opclasses=["jsonb_path_ops"], name="run_by_metadata"),
        ]
        triggers = frozen(
            "id", "project", "snapshot", "policy", "kind", "question", "scope", "historical", "incident", "created_at"
        )

    @property
    def is_finished(self) -> bool:
        return self.status not in UNDER_WAY

    @property
    def status_label(self) -> str:
        if self.status != RunStatus.SHADOWED:
            return self.get_status_display()
        return str(_("Would have been held") if self.forecast else _("Would have been released"))

    @property
    def is_partly_released(self) -> bool:
        """Rejecting an extraction rejects its held fields. The proven ones stand."""
        keeps_fields = self.status == RunStatus.REJECTED and self.kind == RunKind.EXTRACTION
        return (self.status == RunStatus.PENDING_REVIEW or keeps_fields) and self.release_id is not None

    @property
    def is_out(self) -> bool:
        """Whether the app has text of this run that nobody has taken back."""
        return self.status == RunStatus.RELEASED or self.is_partly_released

    @property
    def earlier(self) -> list[str]:
        """What the asker said before the question."""
        return [message["content"] for message in self.messages if message["role"] == "user"]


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
        return load_verdict(self.content)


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
        return load_verdict(self.content) if self.content else None
