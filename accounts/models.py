from django.contrib.auth.models import AbstractUser
from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils.translation import gettext_lazy as _


class User(AbstractUser):
    display_name = models.CharField(_("Full name"), max_length=100, blank=True)
    time_zone = models.CharField(_("Time zone"), max_length=64, blank=True)
    links_cancelled = models.PositiveIntegerField(default=0, db_default=0)

    def __str__(self) -> str:
        return self.display_name or self.username

    @property
    def is_invited(self) -> bool:
        """Whether nobody has opened the account yet."""
        return self.last_login is None and not self.is_superuser

    @property
    def projects(self) -> "models.QuerySet[Project]":
        return Project.objects.filter(memberships__user=self).order_by("name")


class Project(models.Model):
    name = models.CharField(_("Name"), max_length=100)
    slug = models.SlugField(_("Short name"), unique=True, help_text=_("Letters, digits and hyphens; used in links."))
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name


class Role(models.TextChoices):
    ASSISTANT = "assistant", _("Assistant")
    COUNSEL = "counsel", _("Counsel")
    PARTNER = "partner", _("Partner")
    ENGINEER = "engineer", _("Engineer")
    ADMIN = "admin", _("Admin")
    AUDITOR = "auditor", _("Auditor")


class Membership(models.Model):
    project = models.ForeignKey(Project, models.PROTECT, related_name="memberships")
    user = models.ForeignKey(User, models.PROTECT, related_name="memberships")
    roles = ArrayField(models.CharField(max_length=16, choices=Role))
    last_seen_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "user"], name="one_membership_a_project")]

    def has(self, *roles: str) -> bool:
        return any(role in self.roles for role in roles)

    @property
    def is_admin(self) -> bool:
        return self.has(Role.ADMIN)

    @property
    def role_labels(self) -> list[str]:
        return [str(Role(role).label) for role in self.roles]


class Scope(models.TextChoices):
    VERIFY = "verify", _("verify: post answers and read runs")
    INGEST = "ingest", _("ingest: push a source's documents")
    SEAL = "seal", _("seal: make snapshots")
    AUDIT = "audit", _("audit: export evidence")


class ApiKey(models.Model):
    project = models.ForeignKey(Project, models.PROTECT, related_name="keys")
    name = models.CharField(max_length=100)
    prefix = models.CharField(max_length=12)
    sha256 = models.CharField(max_length=64, unique=True)
    previous_sha256 = models.CharField(max_length=64, blank=True, db_index=True)
    previous_expires_at = models.DateTimeField(null=True)
    scopes = ArrayField(models.CharField(max_length=16, choices=Scope))
    created_at = models.DateTimeField(auto_now_add=True)
    expires_at = models.DateTimeField(null=True)
    revoked_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.name


class IdempotentRequest(models.Model):
    """What a POST created, so that a repeat with the same Idempotency-Key creates nothing."""

    api_key = models.ForeignKey(ApiKey, models.CASCADE)
    name = models.CharField(max_length=255)
    fingerprint = models.CharField(max_length=64)
    created_ids = models.JSONField(default=list)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["api_key", "name"], name="one_request_an_idempotency_key")]


class SentForm(models.Model):
    """A form that has acted, with its encrypted reply, so that sending it again does nothing."""

    fingerprint = models.CharField(max_length=64, primary_key=True)
    sent_at = models.DateTimeField(auto_now_add=True, db_index=True)
    is_finished = models.BooleanField(default=False)
    location = models.BinaryField(default=b"")
    page = models.BinaryField(default=b"")


# Who made a change. None is HCP itself.
Actor = User | ApiKey | None
