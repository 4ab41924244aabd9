from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import Project, Role, User
from grounding.models import Risk, Run, StoredVerdict
from ingestion.models import Document

OPEN = Q(closed_at__isnull=True)


class Level(models.IntegerChoices):
    L1 = 1, "L1"
    L2 = 2, "L2"
    L3 = 3, "L3"
    L4 = 4, "L4"


class TaskKind(models.TextChoices):
    HELD = "held", _("Held answer")
    NO_EVIDENCE = "no_evidence", _("No evidence found")
    SPOT_CHECK = "spot_check", _("Spot check")
    DOCUMENT = "document", _("Repeated rejections")
    MONTH = "month", _("Monthly inquiry")


class Outcome(models.TextChoices):
    CONFIRMED = "confirmed", _("Confirmed as correct")
    CORRECTED = "corrected", _("Confirmed as corrected")
    SUPPLIED = "supplied", _("Answer supplied")
    REJECTED = "rejected", _("Rejected")
    NO_EVIDENCE = "no_evidence", _("No evidence")
    SYSTEMATIC = "systematic", _("Systematic fault")
    ISOLATED = "isolated", _("Isolated mistakes")
    PLANNED = "planned", _("Actions agreed")
    SIGNED_ELSEWHERE = "signed_elsewhere", _("Settled with another task")
    CANCELLED = "cancelled", _("Cancelled")


class Task(models.Model):
    """A piece of work for a reviewer. It is open until `closed_at`."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="tasks", db_index=False)
    kind = models.CharField(max_length=16, choices=TaskKind)
    level = models.PositiveSmallIntegerField(choices=Level)
    # The level whose people may sign. A missed deadline raises `level` and leaves this, so that it shuts nobody out.
    signing_level = models.PositiveSmallIntegerField(choices=Level, default=Level.L1)
    risk = models.CharField(max_length=8, choices=Risk, blank=True)
    signatures_required = models.PositiveSmallIntegerField(default=1)

    run = models.ForeignKey(Run, models.PROTECT, null=True, related_name="tasks")
    document = models.ForeignKey(Document, models.PROTECT, null=True, related_name="+", db_index=False)
    month = models.DateField(null=True)
    # Ids of the incidents that opened an L3 task.
    grounds = ArrayField(models.BigIntegerField(), default=list)
    # The same for every run that asks for the same review.
    fingerprint = models.CharField(max_length=64, blank=True)
    # The key of each claim in doubt, by which tasks that share one find each other.
    doubts = ArrayField(models.CharField(max_length=64), default=list)
    # What the queue shows and searches, copied here so that it reads one table.
    title = models.TextField(blank=True)
    excerpt = models.TextField(blank=True)
    finding = models.JSONField(null=True)
    confidence = models.FloatField(default=0)
    search_text = models.TextField(blank=True)

    # Counts the changes that make a page stale: each signature, reassignment and change of signing level.
    revision = models.PositiveIntegerField(default=0)
    # The text that a reviewer put forward, while it waits for another.
    proposal = models.ForeignKey(StoredVerdict, models.PROTECT, null=True, related_name="+", db_index=False)
    # Ids of the signatures that count so far.
    signed = ArrayField(models.BigIntegerField(), default=list)
    # Who can give the next one: a member with one of `roles`, unless `barred` for having signed this text already.
    roles = ArrayField(models.CharField(max_length=16, choices=Role), default=list)
    barred = ArrayField(models.BigIntegerField(), default=list)

    assignee = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    # A colleague chose the assignee, so time alone does not move the task on.
    assigned_by_hand = models.BooleanField(default=False)
    # Who is at the task now, which need not be its assignee.
    holder = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    leased_until = models.DateTimeField(null=True)
    # Who handed it back, and so is not given it again.
    declined_by = ArrayField(models.BigIntegerField(), default=list)

    created_at = models.DateTimeField(default=timezone.now)
    due_at = models.DateTimeField()
    # Null once the warning has gone out.
    warn_at = models.DateTimeField(null=True)
    # When it next goes up a level; null once it can go no higher.
    escalate_at = models.DateTimeField(null=True)
    missed_at = models.DateTimeField(null=True)
    closed_at = models.DateTimeField(null=True)
    outcome = models.CharField(max_length=16, choices=Outcome, blank=True)

    class Meta:
        indexes = [
            models.Index(fields=["project", "due_at", "id"], condition=OPEN, name="task_open"),
            models.Index(fields=["project", "assignee", "due_at", "id"], condition=OPEN, name="task_mine"),
            models.Index(fields=["project", "-closed_at", "-id"], condition=~OPEN, name="task_done"),
            models.Index(fields=["warn_at"], condition=OPEN, name="task_to_warn"),
            models.Index(fields=["escalate_at"], condition=OPEN, name="task_to_escalate"),
            models.Index(fields=["leased_until"], condition=OPEN, name="task_leased"),
            models.Index(fields=["fingerprint"], name="task_by_fingerprint"),
            GinIndex(fields=["doubts"], condition=OPEN, name="task_by_doubt"),
            models.Index(fields=["project", "document", "-closed_at"], name="task_by_document"),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["project", "month"], condition=OPEN & Q(kind="month"), name="one_open_task_a_month"
            ),
            models.UniqueConstraint(
                fields=["document"], condition=OPEN & Q(kind="document"), name="one_open_task_a_document"
            ),
        ]

    def get_absolute_url(self) -> str:
        return reverse("task", args=[self.project.slug, self.pk])

    @property
    def is_about_a_run(self) -> bool:
        return self.run_id is not None

    @property
    def is_open(self) -> bool:
        return self.closed_at is None

    @property
    def is_leased(self) -> bool:
        return self.is_open and self.leased_until is not None and self.leased_until > timezone.now()

    def is_held_by_other(self, user_id: int) -> bool:
        return self.is_leased and self.holder_id != user_id

    @property
    def is_overdue(self) -> bool:
        return self.is_open and self.due_at <= timezone.now()


class Referral(models.Model):
    """The task that settles a held run. Runs that ask for the same review share one."""

    run = models.OneToOneField(Run, models.PROTECT, primary_key=True, related_name="referral")
    task = models.ForeignKey(Task, models.PROTECT, related_name="referrals")


class Note(models.Model):
    """What a reviewer wrote when passing a task on."""

    task = models.ForeignKey(Task, models.PROTECT, related_name="notes")
    author = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    text = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)
