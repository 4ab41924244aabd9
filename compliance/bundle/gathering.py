"""Gathering the rows, events and proofs of one run."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath
from typing import Any

from django.db.models import Model, Q
from django.utils import timezone

from audit.chain import covered_by
from audit.log import reference
from audit.merkle import MerkleTree
from audit.models import AuditEvent, Checkpoint
from compliance.bundle import format
from compliance.names import names_of
from compliance.reach import documents_behind
from compliance.seals import SEALS
from grounding.models import PolicyVersion, Run, StoredVerdict
from grounding.runs.verdicts import evidence_in
from ingestion.anchoring.anchors import anchored_checkpoint
from ingestion.anchoring.models import Anchor
from ingestion.models import DocumentStatus, Pin
from ingestion.snapshots.manifests import leaves_of, tree_of
from review.models import Decision, Signature, Task


@dataclass
class Evidence:
    run: Run

    @cached_property
    def tasks(self) -> list[Task]:
        return list(Task.objects.filter(Q(run=self.run) | Q(referrals__run=self.run)).distinct().order_by("pk"))

    @cached_property
    def signatures(self) -> list[Signature]:
        return list(Signature.objects.filter(task__in=self.tasks).select_related("signer").order_by("pk"))

    @cached_property
    def decisions(self) -> list[Decision]:
        return list(Decision.objects.filter(task__in=self.tasks).order_by("pk"))

    @cached_property
    def verdicts(self) -> list[StoredVerdict]:
        """Runs that ask for the same review share a task, so what was signed may be stored with another run."""
        others = [self.run.release_id, *(signature.verdict_id for signature in self.signatures)]
        return list(StoredVerdict.objects.filter(Q(run=self.run) | Q(pk__in=others)).order_by("pk"))

    @cached_property
    def policies(self) -> list[PolicyVersion]:
        used = [self.run.policy_id, *(verdict.policy_id for verdict in self.verdicts)]
        return list(PolicyVersion.objects.filter(pk__in=used).order_by("number"))

    @cached_property
    def pins(self) -> list[Pin]:
        cited = {citation.source for verdict in self.verdicts for citation in evidence_in(verdict.detail)}
        cited |= {str(key) for verdict in self.verdicts for key in verdict.cited_documents}
        pins = self.run.snapshot.pins.filter(document__pk__in=cited).select_related("document__source")
        return list(pins.order_by("document"))

    @cached_property
    def rows(self) -> list[Model]:
        return [self.run, *self.policies, *self.verdicts, *self.signatures, *self.decisions]

    @cached_property
    def events(self) -> list[AuditEvent]:
        events = self.run.project.events
        about = Q(subject__in=map(reference, [*self.rows, *self.tasks]))
        about |= Q(
            subject__in={f"run:{verdict.run_id}" for verdict in self.verdicts},
            action="verdict.stored",
            data__verdict__in=[verdict.pk for verdict in self.verdicts],
        )
        about |= Q(subject=reference(self.run.snapshot), action__in=["snapshot.sealed", "snapshot.quarantined"])
        about |= Q(subject__in=[reference(pin.document) for pin in self.pins])
        return list(events.filter(about).order_by("sequence"))

    @cached_property
    def checkpoints(self) -> list[Checkpoint]:
        """Those that cover the events, and from each the links up to the next one that is anchored outside."""
        checkpoints = self.run.project.checkpoints.order_by("last")
        needed = Q(*(Q(first__lte=event.sequence, last__gte=event.sequence) for event in self.events), _connector=Q.OR)
        for event in self.events:
            if anchored := anchored_checkpoint(self.run.project_id, event.sequence):
                needed |= Q(last__range=(event.sequence, anchored.last))
        return list(checkpoints.filter(needed))

    @cached_property
    def anchors(self) -> list[Anchor]:
        digests = [self.run.snapshot.manifest.root, *(checkpoint.sha256 for checkpoint in self.checkpoints)]
        return list(Anchor.objects.filter(digest__in=digests, anchored_at__isnull=False).order_by("pk"))

    @cached_property
    def sources(self) -> dict[str, str | None]:
        """The path of each document that the answer rests on. One that a verdict only looked at has none."""
        last = self.run.release if self.run.released_by else self.run.verdict
        behind = documents_behind(last.detail) if last else set()
        contracts = {pin.document.amends_id or pin.document_id for pin in self.pins if str(pin.document_id) in behind}
        governing = {pin for pin in self.pins if (pin.document.amends_id or pin.document_id) in contracts}
        return {str(pin.document_id): _source_path(pin) if pin in governing else None for pin in self.pins}

    @cached_property
    def people(self) -> dict[str, str]:
        return names_of(self.run.project, {event.actor for event in self.events})

    def record(self) -> format.Record:
        return format.Record(
            run=str(self.run.pk),
            status=str(self.run.status),
            exported_at=timezone.now(),
            rows=[_row(row, self.events) for row in self.rows],
            events=list(_proven(self.events, self.checkpoints)),
            checkpoints=[format.Signed(each.statement(), each.sha256, each.signature) for each in self.checkpoints],
            snapshot=self._snapshot(),
            anchors=[
                format.Witness(anchor.digest, anchor.method, anchor.receipt, anchor.anchored_at)
                for anchor in self.anchors
                if anchor.anchored_at
            ],
            sources=self.sources,
            people=self.people,
        )

    def _snapshot(self) -> format.SealedSnapshot:
        manifest = self.run.snapshot.manifest
        tree = tree_of(manifest.content)
        header, *documents = (
            format.Leaf(leaf, tree.path(index))
            for index, leaf in enumerate(leaves_of(manifest.content))
            if index == 0 or leaf["id"] in self.sources
        )
        return format.SealedSnapshot(manifest.root, manifest.signature, header, documents)


def _source_path(pin: Pin) -> str | None:
    """Named by hash, since a sender's file name need not be safe on the machine that unpacks it."""
    if pin.document.status == DocumentStatus.PURGED:
        return None
    suffix = PurePosixPath(pin.document.name).suffix.lower()
    return f"sources/{pin.document.sha256}{suffix if suffix.isascii() and suffix[1:].isalnum() else ''}"


def _row(row: Any, events: Sequence[AuditEvent]) -> format.Row:
    seal = SEALS[type(row)]
    sealing = [event.sequence for event in events if seal.is_sealed_by(event) and seal.row_id(event) == str(row.pk)]
    return format.Row(seal.noun, str(row.pk), seal.covered(row), max(sealing, default=0))


def _proven(events: Sequence[AuditEvent], checkpoints: Iterable[Checkpoint]) -> Iterable[format.Event]:
    for checkpoint in checkpoints:
        if covered := [event for event in events if checkpoint.first <= event.sequence <= checkpoint.last]:
            tree = MerkleTree(covered_by(checkpoint))
            for event in covered:
                path = tree.path(event.sequence - checkpoint.first)
                yield format.Event(event.statement(), event.sha256, event.signature, checkpoint.sha256, path)
