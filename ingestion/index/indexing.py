"""Keeping the search index in step with readings."""

from ingestion.models import StoredReading
from ingestion.reading.types import Reading


def embed_reading(project_id: int, reading: Reading) -> None:
    """Store the vectors that the project lacks. Slow: call it outside any transaction."""


def index_reading(stored: StoredReading, reading: Reading) -> None:
    """Make a reading searchable."""


def forget_reading(stored: StoredReading) -> None:
    """Erase everything that the index derived from a reading."""
