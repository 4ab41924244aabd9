"""Original files, stored by project and content hash."""

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from audit.hashing import sha256_of
from ingestion.models import Document


class DamagedError(Exception):
    """What is stored no longer has the hash that was recorded for it."""

    def __init__(self, document: Document) -> None:
        super().__init__(str(document.pk))
        self.document = document


def storage_path(project_id: int, sha256: str) -> str:
    return f"{project_id}/{sha256[:2]}/{sha256}"


def store_file(project_id: int, content: bytes) -> str:
    sha256 = sha256_of(content)
    path = storage_path(project_id, sha256)
    if _read(path) != content:
        default_storage.save(path, ContentFile(content))
    return sha256


def load_file(document: Document) -> bytes:
    content = _read(storage_path(document.project_id, document.sha256))
    if content is None or sha256_of(content) != document.sha256:
        raise DamagedError(document)
    return content


def _read(path: str) -> bytes | None:
    try:
        with default_storage.open(path) as stored:
            return bytes(stored.read())
    except FileNotFoundError:
        return None
