from django.contrib.postgres.fields import ArrayField
from django.db import models

from accounts.models import Project
from core.jobs import Job


class MonthlyReport(Job):
    """A month's health report. As a job it is finished once every reader has been emailed."""

    task_name = "review.reports.workers.email_report"
    queue = "deliveries"

    project = models.ForeignKey(Project, models.PROTECT, related_name="monthly_reports", db_index=False)
    month = models.DateField()
    # Ids of the users who have it, so that a second attempt leaves them alone.
    sent_to = ArrayField(models.BigIntegerField(), default=list)

    class Meta(Job.Meta):
        constraints = [models.UniqueConstraint(fields=["project", "month"], name="one_report_a_month")]
