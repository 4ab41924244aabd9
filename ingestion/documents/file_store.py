"""Original files, stored by project and content hash."""

from datetime import datetime

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.utils.translation import gettext as _

from audit.hashing import sha256_of
from core.errors import RefusedError
from ingestion.models import Document, DocumentStatus


class DamagedError(Exception):
    """What is stored no longer has the hash that was recorded for it."""

    def __init__(self, document: Document) -> None:
        super().__init__(str(document.pk))
        self.document = document


def storage_path(project_id: int, sha256: str) -> str:
    return f"{project_id}/{sha256[:2]}/{sha256}"


def store_file(project_id: int, content: bytes) -> str:
    """Storing a file again mends a damaged copy."""
    sha256 = sha256_of(content)
    path = storage_path(project_id, sha256)
    if _read(path) != content:
        default_storage.save(path, ContentFile(content))
    return sha256


def load_file(document: Document) -> bytes:
    if document.status == DocumentStatus.PURGED:
        raise RefusedError("purged", _("%s has been purged.") % document.name, 410)
    content = stored_bytes(document)
    if content is None or sha256_of(content) != document.sha256:
        raise DamagedError(document)
    return content


def stored_bytes(document: Document) -> bytes | None:
    """Whatever stands in the file's place, unchecked."""
    return _read(_path_of(document))


def file_stamp(document: Document) -> tuple[int, datetime] | None:
    path = _path_of(document)
    if not default_storage.exists(path):
        return None
    return default_storage.size(path), default_storage.get_modified_time(path)


def delete_file(document: Document) -> None:
    default_storage.delete(_path_of(document))


def _path_of(document: Document) -> str:
    return storage_path(document.project_id, document.sha256)


def _read(path: str) -> bytes | None:
    try:
        with default_storage.open(path) as stored:
            return bytes(stored.read())
    except FileNotFoundError:
        return None
