import uuid
from functools import cached_property

import msgspec
from django.contrib.postgres.fields import ArrayField
from django.db import models

from accounts.models import ApiKey, Project, User
from audit.triggers import append_only
from core.jobs import Job
from core.localization import localized
from grounding.generation.drafting.template import Template
from grounding.models import Run
from ingestion.models import Document, Snapshot


class TemplateVersion(models.Model):
    """One version of a project's template. `content` is a `Template` as JSON."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="templates", db_index=False)
    name = models.SlugField(db_index=False)
    number = models.PositiveIntegerField()
    content = models.JSONField()
    note = models.CharField(max_length=200, blank=True)
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "name", "number"], name="one_template_a_number")]
        triggers = append_only()

    def __str__(self) -> str:
        return localized(self.detail.title)

    @cached_property
    def detail(self) -> Template:
        return msgspec.convert(self.content, Template)


class Generation(Job):
    """The writing of a run's draft. It has a queue of its own, so that a slow LLM never stalls verification."""

    task_name = "grounding.generation.workers.generate"
    queue = "generation"

    run = models.OneToOneField(Run, models.PROTECT, primary_key=True, related_name="generation")
    template = models.ForeignKey(TemplateVersion, models.PROTECT, null=True, related_name="+")
    # The model is passed the app's own conversation, and answers in its own way.
    is_chat = models.BooleanField(default=False)

    requests_done = models.PositiveIntegerField(default=0)
    requests_total = models.PositiveIntegerField(default=0)

    model = models.TextField(blank=True)
    prompt_version = models.PositiveIntegerField(null=True)
    parameters = models.JSONField(default=dict)
    counts = models.JSONField(default=dict)
    warnings = ArrayField(models.TextField(), default=list)
    examples = ArrayField(models.BigIntegerField(), default=list)
    # For each field that the document says there is none of, the hash of the sentence that says so.
    denials = models.JSONField(default=dict)
    # The server's own words on a failure. They may hold its output, so only members see them.
    server_said = models.TextField(blank=True)


class Exchange(models.Model):
    """One prompt as it was sent, and each reply to it as it came."""

    generation = models.ForeignKey(Generation, models.PROTECT, related_name="exchanges")
    system = models.TextField()
    user = models.TextField()
    schema = models.TextField()
    replies = models.JSONField()

    class Meta:
        ordering = ["pk"]
        triggers = append_only()


class Batch(models.Model):
    """One template, run over many documents of a snapshot."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    project = models.ForeignKey(Project, models.PROTECT, related_name="batches")
    snapshot = models.ForeignKey(Snapshot, models.PROTECT, related_name="+")
    template = models.ForeignKey(TemplateVersion, models.PROTECT, related_name="+")
    historical = models.BooleanField(default=False)
    api_key = models.ForeignKey(ApiKey, models.PROTECT, null=True, related_name="+")
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)


class BatchItem(models.Model):
    batch = models.ForeignKey(Batch, models.PROTECT, related_name="items")
    document = models.ForeignKey(Document, models.PROTECT, related_name="+")
    waiting = models.BooleanField(default=True)
    run = models.OneToOneField(Run, models.PROTECT, null=True, related_name="batch_item")
    refusal = models.TextField(blank=True)  # why no run could be started

    class Meta:
        ordering = ["pk"]


class Example(models.Model):
    """A past mistake that a lawyer has approved for the project's prompts. For a field, `question` is its label."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="examples")
    question = models.TextField()
    evidence = models.TextField()
    wrong = models.TextField()
    right = models.TextField()
    reason = models.TextField()
