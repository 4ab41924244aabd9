import uuid
from functools import cached_property

import msgspec
from django.db import models

from accounts.models import Project, User
from core.jobs import Job
from grounding.models import Run
from grounding.proving.exam import ExamResult


class Admission(models.Model):
    """A copy of an exam's result, for machines that do not share a home. It holds nothing of any project's."""

    identity = models.CharField(max_length=24)
    taken_at = models.DateTimeField()
    result = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["identity", "taken_at"], name="one_admission_a_sitting")]

    @cached_property
    def detail(self) -> ExamResult:
        return msgspec.convert(self.result, ExamResult)


class Consultation(Job):
    """A run's wait for the LLM prover, and what that cost."""

    task_name = "grounding.proving.workers.consult_llm"
    queue = "proving"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    run = models.ForeignKey(Run, models.PROTECT, related_name="consultations")
    # The built-in prover's verdict. It quotes documents, so it is kept only until the job is finished.
    verdict = models.JSONField(null=True)
    # Of the model and prompt, if any claim was proven by them.
    proved_by = models.CharField(max_length=24, blank=True)
    requests = models.PositiveSmallIntegerField(default=0)
    prompt_tokens = models.PositiveIntegerField(default=0)
    completion_tokens = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(auto_now_add=True)


class Suspension(models.Model):
    """While one is not lifted, the model can only add holds in this project."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="prover_suspensions")
    identity = models.CharField(max_length=24)
    escapes = models.PositiveIntegerField()
    created_at = models.DateTimeField(auto_now_add=True)
    lifted_at = models.DateTimeField(null=True)
    lifted_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
