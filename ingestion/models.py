import uuid

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import F, Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import ApiKey, Project
from audit.triggers import append_only, frozen
from core.jobs import Job


class Source(models.Model):
    """An origin of documents that an admin has put on the project's whitelist."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="sources")
    name = models.CharField(max_length=100)
    key = models.OneToOneField(ApiKey, models.PROTECT, null=True, related_name="source")
    allowed_networks = ArrayField(models.CharField(max_length=64), default=list)
    urls = ArrayField(models.TextField(), default=list)
    # Hosts that a listed URL may redirect to, besides those of the URLs themselves.
    redirect_hosts = ArrayField(models.CharField(max_length=300), default=list)
    # An HTTP header such as `Authorization: Bearer …`, encrypted.
    credential = models.TextField(blank=True)
    pull_every_hours = models.PositiveSmallIntegerField(null=True)
    created_at = models.DateTimeField(auto_now_add=True)
    revoked_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.name


class DocumentStatus(models.TextChoices):
    READING = "reading", _("Being read")
    READY = "ready", _("Ready")
    FAILED = "failed", _("Unreadable")
    PURGED = "purged", _("Purged")


class Standing(models.TextChoices):
    CURRENT = "current", _("In force")
    SUPERSEDED = "superseded", _("Superseded")
    WITHDRAWN = "withdrawn", _("Withdrawn")
    REVOKED = "revoked", _("Source revoked")
    PURGED = "purged", _("Purged")


class LinkBasis(models.TextChoices):
    """Who says what a document amends, or that it amends nothing."""

    FOUND = "found", _("Found by HCP")
    SENDER = "sender", _("Stated by its sender")
    ADMIN = "admin", _("Stated by an admin")


class DocumentQuerySet(models.QuerySet["Document"]):
    def in_force(self) -> "DocumentQuerySet":
        return self.current().filter(status=DocumentStatus.READY)

    def current(self) -> "DocumentQuerySet":
        """In force, or to be so once it has been read."""
        readable = (DocumentStatus.READY, DocumentStatus.READING)
        return self.filter(status__in=readable, superseded_by=None, withdrawn_at=None, source__revoked_at=None)

    def lapsed(self) -> "DocumentQuerySet":
        """Those of which some sealed text may no longer be relied on."""
        fallen = Q(withdrawn_at__isnull=False) | Q(source__revoked_at__isnull=False)
        fixed = Q(readings__pk__gt=F("reading")) | Q(readings__pk__lt=F("reading"))
        # An amendment bears on each version of what it amends, and on the amendments before it.
        amended = Q(amendments__isnull=False) | Q(amends__isnull=False) | Q(predecessors__isnull=False)
        touched = self.filter(Q(superseded_by__isnull=False) | fallen | fixed | amended)
        return self.filter(pk__in=touched.values("pk"))


class Document(Job):
    task_name = "ingestion.workers.read_document"
    queue = "reading"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    project = models.ForeignKey(Project, models.PROTECT, related_name="documents")
    source = models.ForeignKey(Source, models.PROTECT, related_name="documents")
    name = models.CharField(max_length=255)
    sha256 = models.CharField(max_length=64, db_index=True)
    size = models.PositiveBigIntegerField()
    document_type = models.CharField(max_length=60, blank=True)
    status = models.CharField(max_length=16, choices=DocumentStatus, default=DocumentStatus.READING)
    # The newest reading, which the next snapshot will pin.
    reading = models.OneToOneField("StoredReading", models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    # The URL that it was pulled from.
    origin = models.TextField(blank=True)
    # Shared by the files of one upload or ZIP, which never supersede each other unasked.
    batch = models.UUIDField(default=uuid.uuid4)
    # What its sender says that it replaces. That takes effect once it has been read.
    replaces = models.ForeignKey("self", models.PROTECT, null=True, related_name="+")
    # What it may be a version of, for an admin to say.
    resembles = models.ForeignKey("self", models.PROTECT, null=True, related_name="lookalikes")
    superseded_by = models.ForeignKey("self", models.PROTECT, null=True, related_name="predecessors")
    withdrawn_at = models.DateTimeField(null=True)
    amends = models.ForeignKey("self", models.PROTECT, null=True, related_name="amendments")
    amends_basis = models.CharField(max_length=16, choices=LinkBasis, default=LinkBasis.FOUND)
    # When `amends` last changed. A verdict from before then knew nothing of the link.
    amends_since = models.DateTimeField(null=True)
    # Short hashes of its parties' names, so that a new file is compared only with its own parties' contracts.
    party_keys = ArrayField(models.CharField(max_length=8), default=list)
    # Oldest first. Undoing a fix goes back to the last of them.
    readings_before_fixes = ArrayField(models.BigIntegerField(), default=list)

    objects = DocumentQuerySet.as_manager()

    class Meta(Job.Meta):
        indexes = [
            *Job.Meta.indexes,
            models.Index(fields=["source", "name"], name="document_by_name"),
            models.Index(fields=["project"], condition=Q(amends__isnull=False), name="document_amending"),
            models.Index(fields=["project"], condition=~Q(amends_basis="found"), name="document_link_stated"),
        ]
        triggers = frozen("id", "project", "source", "name", "sha256", "size", "created_at", "origin")

    def __str__(self) -> str:
        return self.name

    @property
    def standing(self) -> Standing:
        if self.status == DocumentStatus.PURGED:
            return Standing.PURGED
        if self.withdrawn_at:
            return Standing.WITHDRAWN
        if self.source.revoked_at:
            return Standing.REVOKED
        return Standing.SUPERSEDED if self.superseded_by_id else Standing.CURRENT

    @property
    def standing_label(self) -> str:
        return str(self.standing.label)


class StoredReading(models.Model):
    """One reading of a document. `content` is an `ingestion.reading.Reading` as JSON; load it with `load_reading`."""

    document = models.ForeignKey(Document, models.PROTECT, related_name="readings")
    title = models.TextField()
    content = models.BinaryField()
    sha256 = models.CharField(max_length=64)
    chunks_sha256 = models.CharField(max_length=64)
    # Of the folded text, so it is the same for the same words in other bytes.
    text_sha256 = models.CharField(max_length=64)
    characters = models.PositiveIntegerField()
    articles = models.PositiveIntegerField()
    warnings = models.PositiveIntegerField()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        triggers = append_only()


class StoredChunk(models.Model):
    """Chunk number `position` of a reading, as a row that search can index."""

    reading = models.ForeignKey(StoredReading, models.PROTECT, related_name="chunks", db_index=False)
    position = models.PositiveIntegerField()
    provision = models.IntegerField()
    kind = models.CharField(max_length=16)
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    page = models.PositiveIntegerField(null=True)
    path = ArrayField(models.TextField())
    article = models.TextField(null=True)
    text = models.TextField()
    sha256 = models.CharField(max_length=64)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["reading", "position"], name="one_chunk_a_position")]
        triggers = append_only()


class SnapshotStatus(models.TextChoices):
    BUILDING = "building", _("Building")
    SEALED = "sealed", _("Sealed")
    FAILED = "failed", _("Failed")
    QUARANTINED = "quarantined", _("Quarantined")


class Snapshot(models.Model):
    """A snapshot's standing. What it seals is in its Manifest and Pins, which never change."""

    id = models.CharField(primary_key=True, max_length=32)
    project = models.ForeignKey(Project, models.PROTECT, related_name="snapshots")
    status = models.CharField(max_length=16, choices=SnapshotStatus, default=SnapshotStatus.BUILDING)
    documents = models.ManyToManyField(Document, related_name="snapshots")
    # Asked for as "all current documents": those that fall out of force while it is building are left out.
    current_only = models.BooleanField(default=False)
    error = models.JSONField(null=True)
    created_at = models.DateTimeField(auto_now_add=True)
    checked_at = models.DateTimeField(default=timezone.now)

    class Meta:
        triggers = frozen("id", "project", "created_at")

    def __str__(self) -> str:
        return self.id

    @property
    def unread(self) -> int:
        is_building = self.status == SnapshotStatus.BUILDING
        return self.documents.filter(status=DocumentStatus.READING).count() if is_building else 0


class Pin(models.Model):
    """The one reading of a document that a snapshot sealed."""

    snapshot = models.ForeignKey(Snapshot, models.PROTECT, related_name="pins", db_index=False)
    document = models.ForeignKey(Document, models.PROTECT, related_name="pins")
    reading = models.ForeignKey(StoredReading, models.PROTECT, related_name="pins")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["snapshot", "document"], name="one_reading_a_snapshot")]
        triggers = append_only()


class Manifest(models.Model):
    snapshot = models.OneToOneField(Snapshot, models.PROTECT, primary_key=True, related_name="manifest")
    content = models.JSONField()
    sha256 = models.CharField(max_length=64)
    root = models.CharField(max_length=64)
    signature = models.CharField(max_length=128)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        triggers = append_only()


class SyncStatus(models.TextChoices):
    FETCHING = "fetching", _("Fetching")
    READING = "reading", _("Being read")
    CHANGED = "changed", _("New snapshot")
    UNCHANGED = "unchanged", _("No change")
    FAILED = "failed", _("Failed")


class Sync(Job):
    """One pull of a source's listed URLs. As a job it is finished once they have been fetched."""

    task_name = "ingestion.workers.pull_source"
    queue = "reading"

    source = models.ForeignKey(Source, models.PROTECT, related_name="syncs")
    status = models.CharField(max_length=16, choices=SyncStatus, default=SyncStatus.FETCHING)
    # For each URL that gave nothing: `url`, `code`, and the cause in `zh` and `en`.
    failures = models.JSONField(default=list)
    documents = models.ManyToManyField(Document, related_name="syncs")
    snapshot = models.OneToOneField(Snapshot, models.PROTECT, null=True, related_name="sync")
    created_at = models.DateTimeField(auto_now_add=True)
