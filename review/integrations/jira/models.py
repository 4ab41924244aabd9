import uuid

from django.core.validators import RegexValidator
from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from accounts.models import Project
from core.jobs import Job
from review.incidents.models import Incident, Origin

DONE = "done"
FAILED = Q(wake_at=None, error__isnull=False)


class Deployment(models.TextChoices):
    CLOUD = "cloud", "Jira Cloud"
    DATA_CENTER = "data_center", "Jira Data Center"


class Connection(models.Model):
    """A project's Jira. `token` and `hook_secret` are stored encrypted."""

    project = models.OneToOneField(Project, models.PROTECT, primary_key=True, related_name="+")
    enabled = models.BooleanField(_("Send tickets to Jira"), default=True)
    deployment = models.CharField(_("Kind of Jira"), max_length=16, choices=Deployment, default=Deployment.CLOUD)
    url = models.CharField(
        _("Address"),
        max_length=2000,
        help_text=_("Such as https://firm.atlassian.net. A scoped token needs https://api.atlassian.com/ex/jira/ID."),
    )
    email = models.EmailField(_("Account email"), blank=True, help_text=_("For Jira Cloud only."))
    token = models.TextField()
    project_key = models.CharField(
        _("Project key"), max_length=40, validators=[RegexValidator(r"\A[A-Za-z][A-Za-z0-9_]*\Z")]
    )
    issue_type = models.CharField(_("Issue type"), max_length=100, default="Task", help_text=_("Its name or id."))
    # Rows of {"field": Jira's name or id, "fact": a `content.Fact`, "text": the value of a fixed one}.
    mapping = models.JSONField(default=list)
    corrections = models.BooleanField(
        _("Open tickets for corrections too"), default=False, help_text=_("Rejections and escapes always get one.")
    )
    include_text = models.BooleanField(
        _("Put the document's passage in tickets"),
        default=False,
        help_text=_("Anyone who can see the ticket can then read it. Held answers are never sent."),
    )

    hook_id = models.UUIDField(default=uuid.uuid4, unique=True)
    hook_secret = models.TextField(blank=True)

    # Set when Jira fails slowly or answers 429: its limits apply to the account, and not to one ticket.
    paused_until = models.DateTimeField(null=True)
    polled_at = models.DateTimeField(null=True)
    poll_error = models.JSONField(null=True)

    @property
    def origins(self) -> list[str]:
        return [origin for origin in Origin.values if self.corrections or origin != Origin.CORRECTION]


class Ticket(Job):
    """An incident in Jira. As a job it brings Jira into line with the incident, and starts again on each change."""

    task_name = "review.integrations.jira.workers.align_ticket"
    queue = "deliveries"

    incident = models.OneToOneField(Incident, models.PROTECT, related_name="ticket")
    reference = models.UUIDField(default=uuid.uuid4, unique=True)
    # Counts requests to look again, so that one which comes while a worker is at it is not lost.
    requests = models.PositiveIntegerField(default=0)
    # When a creation was last sent that may have taken effect.
    sent_at = models.DateTimeField(null=True)

    # The connection's address when the issue was made. Its id means nothing in any other Jira.
    site = models.CharField(max_length=2000, blank=True)
    issue_id = models.CharField(max_length=32, blank=True, db_index=True)
    key = models.CharField(max_length=255, blank=True)
    link = models.TextField(blank=True)
    status = models.CharField(max_length=255, blank=True)
    is_done = models.BooleanField(default=False)
    reopenings = models.PositiveIntegerField(default=0)
    # The mark of the last comment that is known to be in Jira.
    last_comment = models.CharField(max_length=100, blank=True)

    @property
    def label(self) -> str:
        return f"hcp-{self.reference.hex}"
