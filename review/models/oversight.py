from django.db import models

from accounts.models import Project, User
from ingestion.models import Document
from review.models.tasks import Task


class Suspension(models.Model):
    """A partner's order to take no new runs on one document or, if `document` is null, on a type."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="suspensions")
    task = models.ForeignKey(Task, models.PROTECT, related_name="suspensions")
    document = models.ForeignKey(Document, models.PROTECT, null=True, related_name="+")
    document_type = models.CharField(max_length=60, blank=True)
    reason = models.TextField()
    ordered_by = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    created_at = models.DateTimeField(auto_now_add=True)
    lifted_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    lifted_at = models.DateTimeField(null=True)


class ActionItem(models.Model):
    """Something that an L4 inquiry agreed to do."""

    task = models.ForeignKey(Task, models.PROTECT, related_name="actions")
    text = models.TextField()
    owner = models.ForeignKey(User, models.PROTECT, related_name="+")
    due_on = models.DateField()
    done_at = models.DateTimeField(null=True)
