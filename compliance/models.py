from django.contrib.postgres.fields import ArrayField
from django.db import models

from accounts.models import Project, User
from core.jobs import Job
from ingestion.models import Document


class PurgeOrder(Job):
    """An admin's order to purge a document. It is carried out a few runs at a time, and the document goes last."""

    task_name = "compliance.workers.continue_purge"
    queue = "deliveries"

    document = models.ForeignKey(Document, models.PROTECT, related_name="+")
    actor = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    # The admin's own words to erase, as an encrypted JSON list, until the purge ends.
    words = models.TextField()
    # Runs are taken in the order of their ids, and this is the last one that is done.
    reached = models.UUIDField(null=True)
    runs_done = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(auto_now_add=True)


class Purge(Job):
    """What is left to do once a purge has committed: delete the file, and clean up after work that was under way."""

    task_name = "compliance.workers.finish_purge"
    queue = "deliveries"

    document = models.ForeignKey(Document, models.PROTECT, related_name="+")
    # Runs that a worker may have been holding the text for, and may yet write it into.
    runs_under_way = ArrayField(models.UUIDField(), default=list)
    created_at = models.DateTimeField(auto_now_add=True)


class Reassessment(Job):
    """A look at each released answer that cites these documents, whose standing has changed."""

    task_name = "compliance.workers.continue_reassessment"
    queue = "models"

    project = models.ForeignKey(Project, models.PROTECT, related_name="+")
    documents = ArrayField(models.UUIDField())
    # Runs are taken in the order of their ids, and this is the last one that is done.
    reached = models.UUIDField(null=True)
    created_at = models.DateTimeField(auto_now_add=True)
