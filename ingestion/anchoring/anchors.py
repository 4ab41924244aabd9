"""Getting roots and checkpoints witnessed. What is owed is worked out from the rows, so an outage loses nothing."""

from dataclasses import asdict
from datetime import datetime, timedelta

from django.db import connection, transaction
from django.utils import timezone

from accounts.models import Project
from audit.models import Checkpoint
from core import jobs
from core.bilingual import Bilingual
from core.changes import changing
from ingestion.alerts import alert_admins
from ingestion.anchoring import antchain, evm, time_stamps
from ingestion.anchoring.errors import AnchorError
from ingestion.anchoring.models import Anchor, Method
from ingestion.anchoring.witnesses import Witnesses
from ingestion.models import Manifest

NONCE_LOCK = 3
FIRST_DELAY_SECONDS = 15
LONGEST_DELAY_SECONDS = 900
ALERT_AT_ATTEMPT = 5
DELAYED = Bilingual("外部锚定受阻，将持续重试：{cause}", "Anchoring outside is delayed, and will be retried: {cause}")


def queue_anchors() -> None:
    """Each root is anchored. Of checkpoints only the newest is, now and then, since it covers all before it."""
    witnesses = Witnesses.from_environment()
    for method in witnesses.methods:
        anchors = Anchor.objects.filter(method=method)
        owed = list(
            Manifest.objects.exclude(root__in=anchors.values("digest")).values_list("snapshot__project", "root")
        )
        recent = anchors.filter(created_at__gt=timezone.now() - timedelta(minutes=witnesses.checkpoint_minutes))
        for project in Project.objects.all():
            checkpoints = project.checkpoints.order_by("last")
            newest = checkpoints.last()
            if newest and not recent.filter(project=project, digest__in=checkpoints.values("sha256")).exists():
                owed.append((project.pk, newest.sha256))
        for project_id, digest in owed:
            anchor, is_new = Anchor.objects.get_or_create(project_id=project_id, digest=digest, method=method)
            if is_new:
                anchor.wake_worker()


def send_anchor(anchor_id: str) -> None:
    with jobs.leased(Anchor, anchor_id) as anchor:
        if anchor is None:
            return
        try:
            anchored_at = _witness(anchor, Witnesses.from_environment())
        except AnchorError as error:
            _put_off(anchor, DELAYED.format(cause=error))
            return
        if anchored_at:
            anchor.finish(receipt=anchor.receipt, anchored_at=anchored_at)
        else:
            _put_off(anchor, None)


def _witness(anchor: Anchor, witnesses: Witnesses) -> datetime | None:
    if anchor.method not in witnesses.methods:
        raise AnchorError("this witness is no longer set")
    if anchor.method == Method.TIME_STAMP:
        anchor.receipt, at = time_stamps.request_stamp(
            witnesses.authority_url, witnesses.authority_roots, anchor.digest
        )
        return at
    if anchor.method == Method.ANTCHAIN and witnesses.antchain:
        if not anchor.receipt:
            anchor.receipt = antchain.lodge(witnesses.antchain, anchor.digest)
            anchor.save(update_fields=["receipt"])
        return antchain.lodged_at(anchor.receipt, witnesses.antchain, anchor.digest)
    return _witness_on_chain(anchor, witnesses)


def _witness_on_chain(anchor: Anchor, witnesses: Witnesses) -> datetime | None:
    if not anchor.receipt:
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(%s, 0)", [NONCE_LOCK])
            anchor.receipt = evm.send_transaction(witnesses.chain_url, witnesses.chain_key, anchor.digest)
            anchor.save(update_fields=["receipt"])
    try:
        block = evm.confirmed_block(anchor.receipt, witnesses.chain_url, witnesses.confirmations)
    except evm.DroppedError:
        anchor.receipt = {}
        raise
    if block is None:
        return None
    anchor.receipt["block"] = block
    return evm.mined_at(anchor.receipt, witnesses.chain_url, anchor.digest)


def _put_off(anchor: Anchor, cause: Bilingual | None) -> None:
    delay = min(FIRST_DELAY_SECONDS * 2 ** min(anchor.attempts - 1, 10), LONGEST_DELAY_SECONDS)
    waiting = anchor.project.anchors.filter(anchored_at=None)
    with changing(anchor.project_id):
        # The oldest anchor of an outage speaks for the rest.
        if cause and anchor.attempts == ALERT_AT_ATTEMPT and not waiting.filter(pk__lt=anchor.pk).exists():
            alert_admins(anchor.project, cause, "snapshots")
        anchor.put_off(
            timezone.now() + timedelta(seconds=delay),
            attempts=min(anchor.attempts, 100),
            receipt=anchor.receipt,
            error=cause and {"code": "delayed", **asdict(cause)},
        )


def anchored_checkpoint(project_id: int, since: int = 0) -> Checkpoint | None:
    """The first checkpoint that an outside witness has seen and that covers event `since`."""
    witnessed = Anchor.objects.filter(project=project_id, anchored_at__isnull=False).values("digest")
    return Checkpoint.objects.filter(project=project_id, last__gte=since, sha256__in=witnessed).order_by("last").first()


def delay_of(project: Project) -> Anchor | None:
    """The oldest anchor that a witness has failed to take, if any is waiting."""
    waiting = project.anchors.filter(anchored_at=None, error__isnull=False)
    return waiting.filter(method__in=Witnesses.from_environment().methods).order_by("pk").first()
