"""Auditing a whole project: its chain, each row that the chain vouches for, and its files and snapshots."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import msgspec
from django.db import connection, transaction
from django.db.models import F, Q

from accounts.models import Project
from audit.chain import chain_faults
from audit.hashing import has_sha256
from audit.log import reference
from compliance.seals import ERASED, RUN_EVENTS, SEALS, Seal, subject_id
from core.bilingual import Bilingual
from core.changes import changing
from grounding.models import RunStatus, StoredVerdict
from grounding.runs.verdicts import citations_of
from ingestion.alerts import alert_admins
from ingestion.anchoring.receipts import Trusted, receipt_fault
from ingestion.anchoring.witnesses import Witnesses
from ingestion.models import DocumentStatus, Manifest, SnapshotStatus
from ingestion.snapshots.integrity import Fault, Inspection, settle
from review.models import Task

AUDIT_FAILED = Bilingual(
    "每日审计发现 {count} 处记录被改动，请运行 hcp audit 查看详情。",
    "The daily audit found changes to the records: {count}. Run hcp audit to see them.",
)
UNSETTLED = (RunStatus.QUEUED, RunStatus.RUNNING)


def audit_project(project: Project, trusted: Trusted) -> list[str]:
    """Name whatever has changed. Snapshots are quarantined, or let out of quarantine, on the result."""
    faults = list(chain_faults(project.pk))
    inspection = Inspection()
    with _one_moment():
        for seal in SEALS.values():
            faults += _seal_faults(project, seal)
        for check in (_verdict_faults, _run_faults, _task_faults, _document_faults, _source_faults, _sealing_faults):
            faults += check(project)
        sealed = project.snapshots.filter(status__in=[SnapshotStatus.SEALED, SnapshotStatus.QUARANTINED])
        damage = {snapshot: inspection.snapshot_faults(snapshot) for snapshot in sealed.order_by("pk")}
        named = {fault for found in damage.values() for fault in found}
        loose = [fault for fault in _stored_faults(project, inspection) if fault not in named]
        faults += _anchor_faults(project, trusted)
    for snapshot, found in damage.items():
        faults += [f"snapshot {snapshot.pk}: {_worded(fault)}" for fault in found]
        settle(snapshot, found)
    return faults + [_worded(fault) for fault in loose]


def audit_and_alert() -> None:
    trusted = Trusted(Witnesses.from_environment().authority_roots)
    for project in Project.objects.all():
        if faults := audit_project(project, trusted):
            with changing(project.pk):
                alert_admins(project, AUDIT_FAILED.format(count=len(faults)), "audit-log")


@contextmanager
def _one_moment() -> Iterator[None]:
    """Read everything as it stood at one moment, while HCP goes on working."""
    outermost = not connection.in_atomic_block
    with transaction.atomic(), connection.cursor() as cursor:
        if outermost:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        yield


def _worded(fault: Fault) -> str:
    return fault.message.en + (f" (document {fault.document})" if fault.document else "")


def _logged(project: Project, *actions: str) -> dict[str, tuple[str, dict[str, Any]]]:
    """The last of these events for each subject, by the subject's id."""
    events = project.events.filter(action__in=actions).order_by("sequence").only("project", "subject", "action", "data")
    return {subject_id(event): (event.action, _facts(event.data)) for event in events.iterator(2000)}


def _facts(data: Any) -> dict[str, Any]:
    return data if isinstance(data, dict) else {}


def _seal_faults(project: Project, seal: Seal) -> Iterator[str]:
    first: dict[str, str] = {}
    last: dict[str, str] = {}
    for event in seal.events(project.pk).iterator(2000):
        event.data = _facts(event.data)
        last[seal.row_id(event)] = event.data.get("sha256", "")
        if event.action != ERASED:
            first[seal.row_id(event)] = event.data.get("sha256", "")
    for row in seal.rows(project.pk).iterator(500):
        key, name = str(row.pk), _name(seal, row)
        if (sealed := first.pop(key, None)) is None:
            # A generation that has not ended has no prompts yet, and no event.
            if seal.covered(row):
                yield f"{name} has no audit event"
        elif not has_sha256(seal.covered(row), last[key]) or getattr(row, "sha256", sealed) != sealed:
            yield f"{name} was changed"
    for key in first:
        yield f"{seal.noun} {key} was deleted"


def _name(seal: Seal, row: Any) -> str:
    owners = (f" of {owner} {getattr(row, f'{owner}_id')}" for owner in ("run", "task") if hasattr(row, f"{owner}_id"))
    return f"{seal.noun} {row.pk}{next(owners, '')}"


def _verdict_faults(project: Project) -> Iterator[str]:
    """Columns that only repeat what a verdict's hash covers must still agree with it."""
    erased = _logged_erased(project)
    rows = StoredVerdict.objects.filter(run__project=project).defer("draft")
    for stored in rows.iterator(500):
        try:
            verdict = stored.detail
        except msgspec.ValidationError:
            continue
        agrees = (stored.passed, stored.confidence, stored.risk) == (verdict.passed, verdict.confidence, verdict.risk)
        cited = {citation.source for citation in citations_of(verdict)} == set(map(str, stored.cited_documents))
        ruled = {finding.rule for finding in verdict.findings} == set(stored.rules)
        if not agrees or not ((cited and ruled) or reference(stored) in erased):
            yield f"verdict {stored.pk} of run {stored.run_id} was changed: its summary disagrees with its content"


def _logged_erased(project: Project) -> set[str]:
    return set(project.events.filter(action=ERASED).values_list("subject", flat=True))


def _run_faults(project: Project) -> Iterator[str]:
    outcomes, releases = _logged(project, *RUN_EVENTS), _logged(project, "run.released", "run.partly_released")
    columns = ("pk", "status", "release", "released_by", "verdict__run")
    for pk, status, release, released_by, verdict_run in project.runs.values_list(*columns).iterator(2000):
        action = outcomes.get(str(pk), ("", {}))[0]
        logged = releases.get(str(pk), ("", {}))[1]
        if status != RUN_EVENTS.get(action) and (action or status not in UNSETTLED):
            yield f"run {pk} was changed: it is {status}, but the log says {RUN_EVENTS.get(action, 'unfinished')}"
        elif (release, released_by) != (logged.get("verdict"), logged.get("by")) or verdict_run not in (pk, None):
            yield f"run {pk} was changed: it points to another verdict or releaser than the log does"


def _task_faults(project: Project) -> Iterator[str]:
    decided = Task.objects.filter(project=project, decision__isnull=False)
    for pk in decided.exclude(outcome=F("decision__outcome")).values_list("pk", flat=True):
        yield f"task {pk} was changed: its outcome is not that of its decision"


def _document_faults(project: Project) -> Iterator[str]:
    added, purged = _logged(project, "document.added"), _logged(project, "document.purged")
    withdrawals = _logged(project, "document.withdrawn", "document.reinstated")
    successions = _logged(project, "document.superseded", "document.supersession_undone")
    readings = _logged(project, "document.read", "document.corrected")
    for document in project.documents.annotate(reading_sha256=F("reading__sha256")).iterator(2000):
        key, name = str(document.pk), f"document {document.pk} ({document.name})"
        facts = added.pop(key, ("", {}))[1]
        if (document.sha256, document.source_id) != (facts.get("sha256"), facts.get("source")):
            yield f"{name} was changed: its hash or source is not the one that was logged"
        if document.reading_sha256 != readings.get(key, ("", {}))[1].get("reading_sha256"):
            yield f"{name} was changed: its newest reading is not the one that was logged"
        successor = document.superseded_by_id and str(document.superseded_by_id)
        standing = (document.status == DocumentStatus.PURGED, document.withdrawn_at is not None, successor)
        withdrawn = withdrawals.get(key, ("", {}))[0] == "document.withdrawn"
        if standing != (key in purged, withdrawn, successions.get(key, ("", {}))[1].get("by")):
            yield f"{name} was changed: its standing is not the one that was logged"
    for key in added:
        yield f"document {key} was deleted"


def _source_faults(project: Project) -> Iterator[str]:
    logged = _logged(project, "source.added", "source.revoked")
    for source in project.sources.all():
        if logged.get(str(source.pk), ("", {}))[0] != ("source.revoked" if source.revoked_at else "source.added"):
            yield f"source {source.pk} ({source.name}) was added or changed without an audit event"


def _sealing_faults(project: Project) -> Iterator[str]:
    sealed = _logged(project, "snapshot.sealed")
    roots = dict(Manifest.objects.filter(snapshot__project=project).values_list("snapshot", "root"))
    for pk, status in project.snapshots.values_list("pk", "status"):
        root = sealed.pop(pk, ("", {}))[1].get("root")
        if roots.get(pk) != root or bool(root) != (status in (SnapshotStatus.SEALED, SnapshotStatus.QUARANTINED)):
            yield f"snapshot {pk}: its manifest or status is not the one that was logged"
    for pk in sealed:
        yield f"snapshot {pk} was deleted or renamed"


def _stored_faults(project: Project, inspection: Inspection) -> Iterator[Fault]:
    """Of every file and reading, whether or not a snapshot has sealed it."""
    for document in project.documents.exclude(status=DocumentStatus.PURGED).iterator(500):
        yield from inspection.file_faults(document)
        for reading_id in document.readings.values_list("pk", flat=True):
            yield from inspection.reading_faults(document, reading_id)


def _anchor_faults(project: Project, trusted: Trusted) -> Iterator[str]:
    roots = Manifest.objects.filter(snapshot__project=project).values("root")
    known = Q(digest__in=roots) | Q(digest__in=project.checkpoints.values("sha256"))
    for anchor in project.anchors.exclude(known):
        yield f"anchor {anchor.pk} is for {anchor.digest}, which no snapshot or checkpoint has any more"
    for anchor in project.anchors.filter(anchored_at__isnull=False).iterator(500):
        if fault := receipt_fault(anchor.method, anchor.digest, anchor.receipt, anchor.anchored_at, trusted):
            yield f"anchor {anchor.pk}: {fault}"
