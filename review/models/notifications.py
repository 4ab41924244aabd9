from django.db import models
from django.db.models import Q

from accounts.models import Project, User
from core.jobs import Job


class Notification(Job):
    """A message shown in the page. As a job it is finished once it has been emailed, or needs no email."""

    task_name = "review.workers.email_notification"
    queue = "deliveries"

    project = models.ForeignKey(Project, models.PROTECT, related_name="+", db_index=False)
    user = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    # A Bilingual. It leaves by email, so it never quotes an answer or a document.
    message = models.JSONField()
    path = models.CharField(max_length=300, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)
    read_at = models.DateTimeField(null=True)

    class Meta(Job.Meta):
        indexes = [
            *Job.Meta.indexes,
            models.Index(fields=["user", "project", "-id"], name="notification_by_age"),
            models.Index(fields=["user", "project"], condition=Q(read_at=None), name="notification_unread"),
        ]
