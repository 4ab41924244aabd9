"""Taking documents in, and reading them."""

from typing import Any
from uuid import UUID, uuid4

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from accounts.models import Actor, Project, User
from audit.hashing import sha256_of
from audit.log import record
from core import jobs
from core.bilingual import Bilingual
from core.changes import changing
from core.errors import RefusedError
from inference.hub import ModelUnavailableError
from ingestion.documents.amendments import announce_amendment, set_amends
from ingestion.documents.file_store import DamagedError, load_file, store_file
from ingestion.documents.placement import lookalike_of, party_keys, place_among_versions
from ingestion.documents.readings import reading_adopted, store_reading
from ingestion.documents.standing import DAMAGED
from ingestion.index.indexing import embed_reading, index_reading
from ingestion.models import Document, DocumentStatus, LinkBasis, SnapshotStatus, Source
from ingestion.reading import read_file_limited, unpack
from ingestion.reading.types import UnreadableFileError
from ingestion.snapshots.integrity import Inspection, check_snapshot
from ingestion.snapshots.sealing import advance_snapshots
from ingestion.sources.refusals import logging_refusal
from ingestion.sources.sync_schedule import advance_syncs

MAX_UPLOAD_MEGABYTES = 200
WORTH_RETRYING = ("model_unavailable", "gave_up", "damaged")
PURGED_BEFORE = Bilingual(
    "该文件曾被管理员清除，只有管理员才能重新上传。",
    "An admin purged this file, and only an admin can upload it again.",
)
NO_MODEL = Bilingual("向量模型无法加载：{cause}", "The embedding model could not load: {cause}")


def documents_of(project: Project) -> QuerySet[Document]:
    return project.documents.select_related("source", "reading").defer("reading__content")


def load_document(project: Project, document_id: UUID | str) -> Document:
    return get_object_or_404(documents_of(project), pk=document_id)


def uploaded_bytes(upload: "UploadedFile[Any]") -> bytes:
    if (upload.size or 0) > MAX_UPLOAD_MEGABYTES * 2**20:
        message = _("%(name)s is larger than the limit of %(limit)d MB.")
        raise RefusedError("too_large", message % {"name": upload.name, "limit": MAX_UPLOAD_MEGABYTES}, 413)
    return bytes(upload.read())


def add_documents(
    source: Source,
    name: str,
    content: bytes,
    *,
    actor: Actor,
    document_type: str = "",
    replaces: Document | None = None,
    amends: Document | None = None,
    origin: str = "",
    batch: UUID | None = None,
) -> list[Document]:
    """Take in one file, or each member of a ZIP. A file that cannot be read becomes a failed document.

    `replaces` and `amends` are what its sender says that it supersedes or amends, and `origin` is the URL that it was
    pulled from. Files that were sent together share a `batch`.
    """
    documents, batch = [], batch or uuid4()
    with logging_refusal(source.project_id, "document.refused", source, actor=actor):
        for member, data in unpack(content, name):
            if replaces and member != name:
                raise RefusedError("invalid", _("A ZIP cannot replace a document. Send the one file."), 400)
            printable = "".join(character for character in member if character.isprintable() or character == "\u3000")
            arrival = Document(
                project=source.project,
                source=source,
                name=printable[-255:],
                document_type=document_type,
                replaces=replaces,
                origin=origin,
                batch=batch,
            )
            documents.append(_add_document(arrival, data, actor, amends, alone=member == name))
    return documents


def _add_document(
    document: Document, content: bytes | UnreadableFileError, actor: Actor, amends: Document | None, *, alone: bool
) -> Document:
    project, source = document.project, document.source
    _require_whitelisted(source)
    if isinstance(content, bytes) and not isinstance(actor, User) and _was_purged(project, content):
        # A source that still has the file would otherwise bring it back with its next sync.
        content = UnreadableFileError("purged", PURGED_BEFORE)
    data = content if isinstance(content, bytes) else b""
    document.sha256, document.size = store_file(project.pk, data), len(data)
    _lift_quarantines(document)
    with changing(project.pk):
        _require_whitelisted(source)
        if same := _same_as_pulled(document, alone=alone) if document.origin else _same_as_sent(document):
            document = same
        else:
            _admit(document, content, actor)
        # A source that sends a file again must not undo an admin's correction.
        if amends and document.amends_basis != LinkBasis.ADMIN:
            set_amends(document, amends, LinkBasis.SENDER, actor=actor)
    return document


def _admit(document: Document, content: bytes | UnreadableFileError, actor: Actor) -> None:
    document.save(force_insert=True)
    facts = {"sha256": document.sha256, "source": document.source_id}
    record(document.project_id, "document.added", document, actor=actor, **facts)
    if isinstance(content, UnreadableFileError):
        _fail(document, content.code, content.message)
    else:
        document.wake_worker()


def _require_whitelisted(source: Source) -> None:
    if not Source.objects.filter(pk=source.pk, revoked_at=None).exists():
        raise RefusedError("source_revoked", _("This source is no longer on the whitelist."), 403)


def _was_purged(project: Project, content: bytes) -> bool:
    newest = project.documents.filter(sha256=sha256_of(content)).order_by("created_at").last()
    return newest is not None and newest.status == DocumentStatus.PURGED


def _lift_quarantines(document: Document) -> None:
    """Sending a file again is how an admin puts the right one back."""
    inspection = Inspection()
    damaged = document.project.snapshots.filter(status=SnapshotStatus.QUARANTINED)
    for snapshot in damaged.filter(pins__document__sha256=document.sha256).distinct():
        check_snapshot(snapshot, inspection)


def _same_as_sent(document: Document) -> Document | None:
    """The same bytes under the same name are the same document, unless they are sent to replace another."""
    copies = document.source.documents.filter(name=document.name, sha256=document.sha256)
    same = copies.exclude(status__in=[DocumentStatus.FAILED, DocumentStatus.PURGED]).order_by("created_at").last()
    if same and document.replaces and document.replaces not in (same, same.replaces):
        return None
    return same


def _same_as_pulled(document: Document, *, alone: bool) -> Document | None:
    """What a URL holds now is in force, even if it held the same once before. Anything new replaces the last."""
    earlier = document.source.documents.filter(origin=document.origin).order_by("created_at")
    if not alone:
        earlier = earlier.filter(name=document.name)
    last = earlier.last()
    if last and last.sha256 == document.sha256 and (last.error or {}).get("code") not in WORTH_RETRYING:
        return last
    document.replaces = earlier.filter(status=DocumentStatus.READY).last()
    if document.replaces and document.replaces.sha256 == document.sha256:
        return document.replaces
    return None


def read_document(document_id: str) -> None:
    with jobs.leased(Document, document_id) as document:
        if document is None:
            return
        if document.attempts > jobs.MAX_ATTEMPTS:
            _fail(document, "gave_up", jobs.GAVE_UP)
            return
        try:
            _read(document)
        except UnreadableFileError as error:
            _fail(document, error.code, error.message)
        except DamagedError:
            _fail(document, "damaged", DAMAGED.format(name=document.name))
        except ModelUnavailableError as error:
            _fail(document, "model_unavailable", NO_MODEL.format(cause=error))


def _read(document: Document) -> None:
    reading = read_file_limited(load_file(document), document.name)
    embed_reading(document.project_id, reading)
    lookalike = lookalike_of(document, reading)
    with transaction.atomic():
        # A long document's rows take seconds to write, so they go in before the project is locked.
        stored = store_reading(document, reading)
        index_reading(stored, reading)
        with changing(document.project_id):
            if first := document.finish(status=DocumentStatus.READY, reading=stored, party_keys=party_keys(reading)):
                record(document.project_id, "document.read", document, actor=None, reading_sha256=stored.sha256)
                place_among_versions(document, lookalike)
                announce_amendment(document)
                reading_adopted.send(Document, document=document, reading=reading)
                advance_snapshots(document)
                advance_syncs(document.source)
        transaction.set_rollback(not first)


def _fail(document: Document, code: str, message: Bilingual) -> None:
    with changing(document.project_id):
        if document.finish((code, message), status=DocumentStatus.FAILED):
            record(document.project_id, "document.failed", document, actor=None, code=code)
            advance_snapshots(document)
            advance_syncs(document.source)
