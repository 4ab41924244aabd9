"""Writing a run's evidence bundle."""

import tempfile
import zipfile
from base64 import b64decode
from collections.abc import Iterator
from typing import IO

import msgspec
from django.http import FileResponse
from django.utils.translation import gettext as _

from accounts.models import Actor
from audit.checkpoints import write_checkpoint
from audit.hashing import canonical_sha256, sha256_of
from audit.log import record
from audit.signing import public_keys, sign
from compliance.bundle import format
from compliance.bundle.checking import check_bundle
from compliance.bundle.gathering import Evidence
from compliance.bundle.report import write_report
from core.changes import changing
from core.errors import RefusedError
from grounding.models import Run
from ingestion.anchoring.receipts import Trusted
from ingestion.documents.file_store import load_file
from ingestion.documents.standing import refusing_damage
from ingestion.snapshots.manifests import sealed_entries


def bundle_response(run: Run, *, actor: Actor) -> FileResponse:
    return FileResponse(export_bundle(run, actor=actor), as_attachment=True, filename=f"hcp-evidence-{run.pk}.zip")


def export_bundle(run: Run, *, actor: Actor) -> IO[bytes]:
    """A ZIP in a temporary file. HCP signs none that would fail its own check."""
    if not run.is_finished:
        raise RefusedError("run_unfinished", _("This run has no verdict yet."))
    if sealed_entries(run.snapshot) is None:
        raise _altered(f"the manifest of {run.snapshot_id}")
    with changing(run.project_id):
        run.refresh_from_db()
        write_checkpoint(run.project_id)
        evidence = Evidence(run)
        gathered = evidence.record()
    file = tempfile.TemporaryFile()  # noqa: SIM115
    with refusing_damage(), zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        hashes: dict[str, str] = {}
        for path, content in _files(evidence, gathered):
            if path not in hashes:
                archive.writestr(path, content)
                hashes[path] = sha256_of(content)
        digest = canonical_sha256(hashes)
        archive.writestr(format.CONTENTS, _json(format.Contents(format.VERSION, hashes, sign("bundle", digest))))
    with zipfile.ZipFile(file) as archive:
        if faults := check_bundle(zipfile.Path(archive), public_keys(), Trusted()).faults:
            raise _altered(faults[0])
    record(run.project_id, "bundle.exported", run, actor=actor, sha256=digest)
    file.seek(0)
    return file


def _altered(cause: str) -> RefusedError:
    return RefusedError("damaged", _("The records of this run have been altered (%s). Run “hcp audit”.") % cause)


def _files(evidence: Evidence, gathered: format.Record) -> Iterator[tuple[str, bytes]]:
    for pin in evidence.pins:
        if path := evidence.sources[str(pin.document_id)]:
            yield path, load_file(pin.document)
            yield format.reading_path(pin.reading.sha256), bytes(pin.reading.content)
    for anchor in gathered.anchors:
        if "response" in anchor.receipt:
            yield f"time-stamps/{anchor.digest}.tsr", b64decode(anchor.receipt["response"])
    yield format.RECORD, _json(gathered)
    yield format.REPORT, write_report(evidence)


def _json(value: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(value, enc_hook=str))
