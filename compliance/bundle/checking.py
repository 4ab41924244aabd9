"""Checking a bundle with nothing but the bundle and a public key."""

import hashlib
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from audit.hashing import canonical_sha256, has_sha256
from audit.merkle import root_from
from audit.signing import Kind, is_signed
from compliance.bundle import format
from compliance.seals import RUN_EVENTS
from ingestion.anchoring.receipts import Trusted, receipt_fault

MAX_JSON_MEGABYTES = 500
# What file managers leave in a folder that they have shown or packed.
LITTER = ("__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini")

Place = Path | zipfile.Path
T = TypeVar("T")


class NotABundleError(Exception):
    pass


@dataclass
class Result:
    faults: list[str]
    record: format.Record | None = None
    notes: list[str] = field(default_factory=list)


def check_bundle(top: Place, keys: Sequence[str], trusted: Trusted) -> Result:
    """`top` is a bundle's ZIP, or the folder that it was unpacked into."""
    files = _files_under(top)
    contents = _decode(files[format.CONTENTS], format.Contents)
    if contents.version != format.VERSION:
        raise NotABundleError(f"it has format {contents.version}, and this HCP reads format {format.VERSION}")
    if not is_signed("bundle", canonical_sha256(contents.files), contents.signature, keys):
        return Result(
            [f"{format.CONTENTS} is not signed by the given public key: it was changed, or the key is another"]
        )
    found = {path: _sha256(file) for path, file in files.items() if path != format.CONTENTS}
    faults = [
        f"{path} {'is missing' if path not in found else 'was changed' if path in contents.files else 'was added'}"
        for path in sorted(found | contents.files)
        if found.get(path) != contents.files.get(path)
    ]
    if faults:
        return Result(faults)
    record = _decode(files[format.RECORD], format.Record)
    faults += _event_faults(record, keys)
    faults += _row_faults(record)
    faults += _snapshot_faults(record, keys, found)
    if not faults:
        faults += _quote_faults(record, files)
    for anchor in record.anchors:
        if fault := receipt_fault(anchor.method, anchor.digest, anchor.receipt, anchor.anchored_at, trusted):
            faults.append(f"the anchor of {anchor.digest}: {fault}")
    return Result(faults, record, list(_anchor_notes(record, trusted)))


def _files_under(top: Place) -> dict[str, Place]:
    def walk(folder: Place, prefix: str, depth: int) -> Iterator[tuple[str, Place]]:
        for entry in folder.iterdir():
            if entry.name in LITTER:
                continue
            if entry.is_dir() and depth:
                yield from walk(entry, f"{prefix}{entry.name}/", depth - 1)
            else:
                yield prefix + entry.name, entry

    files = dict(walk(top, "", 2))
    # Packing a folder again puts everything one level down.
    prefix = min((path for path in files if path.endswith(format.CONTENTS)), key=len, default=None)
    if prefix is None or prefix.rpartition("/")[2] != format.CONTENTS:
        raise NotABundleError(f"it has no {format.CONTENTS}")
    return {path.removeprefix(prefix.removesuffix(format.CONTENTS)): file for path, file in files.items()}


def _sha256(file: Place) -> str:
    try:
        with file.open("rb") as content:
            return hashlib.file_digest(content, "sha256").hexdigest()  # type: ignore[call-overload]
    except (OSError, zipfile.BadZipFile, zlib.error):
        return "unreadable"


def _decode(file: Place, shape: type[T]) -> T:
    try:
        with file.open("rb") as content:
            return msgspec.json.decode(content.read(MAX_JSON_MEGABYTES * 2**20), type=shape)
    except (msgspec.DecodeError, RecursionError, UnicodeError, zipfile.BadZipFile, zlib.error) as error:
        raise NotABundleError(f"{file.name} cannot be read: {error}") from None


def _holds(kind: Kind, signed: format.Signed, keys: Sequence[str]) -> bool:
    return has_sha256(signed.statement, signed.sha256) and is_signed(kind, signed.sha256, signed.signature, keys)


def _event_faults(record: format.Record, keys: Sequence[str]) -> Iterator[str]:
    roots = {each.sha256: each.statement["root"] for each in record.checkpoints if _holds("checkpoint", each, keys)}
    for event in record.events:
        name = f"audit event {event.statement['sequence']}"
        if not _holds("event", event, keys):
            yield f"{name} does not match its signature"
        elif root_from(event.sha256, event.path) != roots.get(event.checkpoint):
            yield f"{name} is not under a signed checkpoint"
    actions = [
        event.statement["action"] for event in record.events if event.statement["subject"] == f"run:{record.run}"
    ]
    if RUN_EVENTS.get(next((action for action in reversed(actions) if action in RUN_EVENTS), "")) != record.status:
        yield f"the run's status, {record.status}, is not the one that was logged"


def _row_faults(record: format.Record) -> Iterator[str]:
    logged = {event.statement["sequence"]: event.statement["data"] for event in record.events}
    for row in record.rows:
        if not has_sha256(row.covered, logged.get(row.event, {}).get("sha256")):
            yield f"{row.kind} {row.id} does not match its audit event"


def _snapshot_faults(record: format.Record, keys: Sequence[str], found: dict[str, str]) -> Iterator[str]:
    snapshot = record.snapshot
    if not is_signed("snapshot", snapshot.root, snapshot.signature, keys):
        yield "the snapshot's root does not match its signature"
    if any(row.covered["snapshot"] != snapshot.header.leaf["snapshot"] for row in record.rows if row.kind == "run"):
        yield "the run was on another snapshot"
    for proof in [snapshot.header, *snapshot.documents]:
        if root_from(canonical_sha256(proof.leaf), proof.path) != snapshot.root:
            yield f"{proof.leaf.get('name', 'the header')} is not in the snapshot's manifest"
    entries = {proof.leaf["id"]: proof.leaf for proof in snapshot.documents}
    for key, path in record.sources.items():
        entry = entries.get(key, {})
        sealed = (entry.get("sha256"), entry.get("reading_sha256"))
        if path and (found.get(path), found.get(format.reading_path(str(sealed[1])))) != sealed:
            yield f"{path} or its reading is not what the snapshot sealed"


def _quote_faults(record: format.Record, files: dict[str, Place]) -> Iterator[str]:
    texts = {
        proof.leaf["id"]: _decode(files[format.reading_path(proof.leaf["reading_sha256"])], dict)["text"]
        for proof in record.snapshot.documents
        if record.sources.get(proof.leaf["id"])
    }
    for row in record.rows:
        for citation in _citations(row.covered["verdict"]) if row.kind == "verdict" else ():
            # A quotation of a file that was left out is vouched for by the verdict's hash alone.
            is_left_out = citation["source"] in record.sources.keys() - texts.keys()
            if (
                not is_left_out
                and texts.get(citation["source"], "")[citation["start"] : citation["end"]] != citation["quote"]
            ):
                yield f"verdict {row.id} quotes words that its source does not have at {citation['start']}"


def _citations(verdict: dict[str, Any]) -> list[dict[str, Any]]:
    cited = [citation for part in [*verdict["claims"], *verdict["fields"]] for citation in part["citations"]]
    return cited + [provision["citation"] for provision in verdict.get("provisions", ())]


def _anchor_notes(record: format.Record, trusted: Trusted) -> Iterator[str]:
    """How far outside witnesses reach. A checkpoint vouches for those that it links back to."""
    earlier = {checkpoint.sha256: checkpoint.statement["previous_sha256"] for checkpoint in record.checkpoints}
    for anchor in record.anchors:
        reached, link = set(), anchor.digest
        while link in earlier:
            reached.add(link)
            link = earlier[link]
        events = sum(event.checkpoint in reached for event in record.events)
        subject = "the snapshot" if anchor.digest == record.snapshot.root else f"{events} of the events"
        needed = {"rfc3161": "--authority", "antchain": "--antchain"}.get(anchor.method, "--chain")
        state = "checked" if trusted.can_check(anchor.method) else f"not checked; give {needed}"
        yield f"Anchored outside by {anchor.method} at {anchor.anchored_at:%Y-%m-%d %H:%M:%S %Z}: {subject} ({state})."
    if not record.anchors:
        yield "Signed locally only: no outside witness had anchored it when it was exported."
