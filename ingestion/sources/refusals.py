"""Logging what was kept out of a project."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db.models import Model

from accounts.models import Actor
from audit.log import record
from core.errors import RefusedError


@contextmanager
def logging_refusal(project_id: int, action: str, subject: Model, *, actor: Actor, **data: Any) -> Iterator[None]:
    """Put this outside the transaction that a refusal rolls back, or the event goes with it."""
    try:
        yield
    except RefusedError as refusal:
        record(project_id, action, subject, actor=actor, code=refusal.code, **data)
        raise
