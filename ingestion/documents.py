"""Taking documents in, and reading them."""

from collections.abc import Iterable
from typing import Any
from uuid import UUID

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from accounts.changes import changing
from accounts.errors import RefusedError
from accounts.models import Actor, Project
from audit.log import record
from ingestion import jobs
from ingestion.files import load_file, store_file
from ingestion.index.indexing import embed_reading, index_reading
from ingestion.models import Document, DocumentStatus, Source
from ingestion.neural.hub import ModelUnavailableError
from ingestion.reading import read_file_limited, unpack
from ingestion.reading.bilingual import Bilingual
from ingestion.reading.types import UnreadableFileError
from ingestion.readings import store_reading
from ingestion.snapshots import advance_snapshots

MAX_UPLOAD_MEGABYTES = 200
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
    source: Source, name: str, content: bytes, *, actor: Actor, document_type: str = ""
) -> list[Document]:
    """Take in one file, or each member of a ZIP. A file that cannot be read becomes a failed document."""
    members: Iterable[tuple[str, bytes | UnreadableFileError]] = unpack(content, name)
    return [_add_document(source, member, data, document_type, actor) for member, data in members]


def _add_document(
    source: Source, name: str, content: bytes | UnreadableFileError, document_type: str, actor: Actor
) -> Document:
    name = "".join(character for character in name if character.isprintable() or character == "\u3000")[-255:]
    data = content if isinstance(content, bytes) else b""
    sha256 = store_file(source.project_id, data)
    with changing(source.project_id):
        if not Source.objects.filter(pk=source.pk, revoked_at=None).exists():
            raise RefusedError("source_revoked", _("This source is no longer on the whitelist."), 403)
        if (
            same := source.documents.filter(name=name, sha256=sha256)
            .exclude(status=DocumentStatus.FAILED)
            .first()
        ):
            return same
        document = source.documents.create(
            project_id=source.project_id,
            name=name,
            sha256=sha256,
            size=len(data),
            document_type=document_type,
        )
        record(source.project_id, "document.added", document, actor=actor, sha256=sha256, source=source.pk)
        if isinstance(content, UnreadableFileError):
            _fail(document, content.code, content.message)
        else:
            document.wake_worker()
    return document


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
        except ModelUnavailableError as error:
            _fail(document, "model_unavailable", NO_MODEL.format(cause=error))


def _read(document: Document) -> None:
    reading = read_file_limited(load_file(document), document.name)
    embed_reading(document.project_id, reading)
    with transaction.atomic():
        # A long document's rows take seconds to write, so they go in before the project is locked.
        stored = store_reading(document, reading)
        index_reading(stored, reading)
        with changing(document.project_id):
            if first := document.finish(status=DocumentStatus.READY, reading=stored):
                record(
                    document.project_id, "document.read", document, actor=None, reading_sha256=stored.sha256
                )
                advance_snapshots(document)
        transaction.set_rollback(not first)


def _fail(document: Document, code: str, message: Bilingual) -> None:
    with changing(document.project_id):
        if document.finish((code, message), status=DocumentStatus.FAILED):
            record(document.project_id, "document.failed", document, actor=None, code=code)
            advance_snapshots(document)
