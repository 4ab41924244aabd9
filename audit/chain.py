"""Checking a project's chain against its own signatures and checkpoints."""

from collections.abc import Iterator

from audit.checkpoints import stored_copies
from audit.hashing import has_sha256
from audit.merkle import MerkleTree
from audit.models import AuditEvent, Checkpoint
from audit.signing import is_signed, public_keys


def chain_faults(project_id: int) -> Iterator[str]:
    # In this order, since whatever is written meanwhile only adds to what is read later.
    copies = stored_copies(project_id)
    checkpoints = list(Checkpoint.objects.filter(project=project_id).order_by("last"))
    reached = [checkpoint.last for checkpoint in checkpoints if _is_genuine(checkpoint)]
    known = {checkpoint.sha256 for checkpoint in checkpoints}
    for path, copy in copies.items():
        statement = copy.get("statement")
        if not has_sha256(statement, copy.get("sha256", "")) or not is_signed(
            "checkpoint", copy["sha256"], copy.get("signature", ""), public_keys()
        ):
            yield f"the checkpoint in file {path} does not match its signature"
        elif copy["sha256"] not in known:
            reached.append(copy["statement"]["last"])
            yield f"the checkpoint at audit event {reached[-1]} was deleted; file {path} is its copy"
    yield from _event_faults(project_id, max(reached, default=0))
    yield from _checkpoint_faults(checkpoints)


def _event_faults(project_id: int, reached: int) -> Iterator[str]:
    keys = public_keys()
    sequence, previous = 0, ""
    for event in AuditEvent.objects.filter(project=project_id).order_by("sequence").iterator(2000):
        name = f"audit event {event.sequence} ({event.action})"
        if event.sequence != sequence + 1:
            yield _deleted(sequence + 1, event.sequence - 1)
        if not has_sha256(event.statement(), event.sha256) or not is_signed(
            "event", event.sha256, event.signature, keys
        ):
            yield f"{name} was changed: it does not match its signature"
        elif event.sequence == sequence + 1 and event.previous_sha256 != previous:
            yield f"{name} does not follow from the event that now stands before it"
        sequence, previous = event.sequence, event.sha256
    if sequence < reached:
        yield f"{_deleted(sequence + 1, reached)} from the end, behind a signed checkpoint"


def _deleted(first: int, last: int) -> str:
    return f"audit event {first} was deleted" if first == last else f"audit events {first} to {last} were deleted"


def _checkpoint_faults(checkpoints: list[Checkpoint]) -> Iterator[str]:
    previous = ""
    for checkpoint in checkpoints:
        name = f"the checkpoint at audit event {checkpoint.last}"
        if not _is_genuine(checkpoint):
            yield f"{name} was changed: it does not match its signature"
        elif checkpoint.previous_sha256 != previous:
            yield f"the checkpoint before {name} was deleted or replaced"
        elif not _covers_its_events(checkpoint):
            yield f"audit events {checkpoint.first} to {checkpoint.last} are not those that their checkpoint signed"
        previous = checkpoint.sha256


def _is_genuine(checkpoint: Checkpoint) -> bool:
    unchanged = has_sha256(checkpoint.statement(), checkpoint.sha256)
    return unchanged and is_signed("checkpoint", checkpoint.sha256, checkpoint.signature, public_keys())


def covered_by(checkpoint: Checkpoint) -> list[str]:
    """The hashes of the events under a checkpoint, in order."""
    events = AuditEvent.objects.filter(
        project=checkpoint.project_id, sequence__range=(checkpoint.first, checkpoint.last)
    )
    return list(events.order_by("sequence").values_list("sha256", flat=True))


def _covers_its_events(checkpoint: Checkpoint) -> bool:
    return MerkleTree(covered_by(checkpoint)).root == checkpoint.root
