from django.db import models
from django.utils.translation import pgettext_lazy

from accounts.models import Project, User
from core.jobs import Job
from grounding.generation.models import Example
from grounding.models import PolicyVersion, Run
from review.incidents.models import Incident

PARTS = ("question", "evidence", "wrong", "right", "reason")


class LessonStatus(models.TextChoices):
    DRAFT = "draft", pgettext_lazy("teaching item", "To approve")
    APPROVED = "approved", pgettext_lazy("teaching item", "In prompts")
    RETIRED = "retired", pgettext_lazy("teaching item", "Set aside")


class Lesson(models.Model):
    """A teaching item. While it is approved, `example` is the copy of it that prompts may draw on."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="lessons")
    incident = models.OneToOneField(Incident, models.PROTECT, related_name="lesson")
    run = models.ForeignKey(Run, models.PROTECT, related_name="lessons")
    question = models.TextField()
    wrong = models.TextField()
    right = models.TextField()
    evidence = models.TextField()
    reason = models.TextField()

    status = models.CharField(max_length=16, choices=LessonStatus, default=LessonStatus.DRAFT)
    example = models.OneToOneField(Example, models.SET_NULL, null=True, related_name="+")
    approved_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    # The first approval, from which recurrence is counted.
    approved_at = models.DateTimeField(null=True)
    created_at = models.DateTimeField(auto_now_add=True)

    def leave_prompts(self) -> None:
        if self.example:
            self.example.delete()


class LessonCheck(Job):
    """The verifier's word on a right answer, before it is offered to a lawyer or taught to the model."""

    task_name = "review.coach.workers.check_lesson"
    queue = "models"

    lesson = models.OneToOneField(Lesson, models.PROTECT, related_name="latest_check")
    # Null where HCP has mended the wrong answer itself.
    approver = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    # The question, evidence, right answer and reason that the lesson gets if the answer passes.
    parts = models.JSONField()
    # The approver has read the verifier's doubts about this very answer, and vouches for it.
    overrules = models.BooleanField(default=False)
    # Why it did not pass: a Bilingual for each finding.
    findings = models.JSONField(default=list)
    is_refuted = models.BooleanField(default=False)


class Exercise(Job):
    """A lesson's question, put to the model with its evidence. An empty answer means that it found nothing."""

    task_name = "review.coach.workers.sit_exercise"
    queue = "generation"

    lesson = models.ForeignKey(Lesson, models.PROTECT, related_name="exercises")
    # Whether the prompt held the lesson as an example.
    taught = models.BooleanField()
    answer = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)


class Marking(Job):
    """The verifier's word on an exercise's answer. A job of its own, since the verifier has its own worker."""

    task_name = "review.coach.workers.mark_exercise"
    queue = "models"

    exercise = models.OneToOneField(Exercise, models.PROTECT, primary_key=True, related_name="marking")
    passed = models.BooleanField(default=False)
    rules = models.JSONField(default=list)


class Refit(models.Model):
    """Scoring weights that beat `base` on decisions that they were not fitted on. `figures` is a `refitting.Trial`."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="refits")
    base = models.ForeignKey(PolicyVersion, models.PROTECT, related_name="+", db_index=False)
    weights = models.JSONField()
    figures = models.JSONField()
    adopted_as = models.OneToOneField(PolicyVersion, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
