from django.db import models
from django.utils.translation import gettext_lazy as _

from accounts.models import Project
from audit.triggers import frozen
from core.jobs import Job


class Method(models.TextChoices):
    TIME_STAMP = "rfc3161", _("Time-stamp authority (RFC 3161)")
    CHAIN = "evm", _("EVM chain")
    ANTCHAIN = "antchain", _("AntChain")


class Anchor(Job):
    """An outside witness to one hash: a snapshot's root, or a checkpoint's. As a job it never gives up."""

    task_name = "ingestion.anchoring.workers.send_anchor"
    queue = "deliveries"

    project = models.ForeignKey(Project, models.PROTECT, related_name="anchors")
    digest = models.CharField(max_length=64)
    method = models.CharField(max_length=16, choices=Method)
    receipt = models.JSONField(default=dict)
    # The time by the witness's clock.
    anchored_at = models.DateTimeField(null=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta(Job.Meta):
        constraints = [models.UniqueConstraint(fields=["digest", "method"], name="one_anchor_a_method")]
        triggers = frozen("project", "digest", "method", "created_at")
