"""The frame around every change of state."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar

from django.db import connection, transaction
from django.dispatch import Signal

PROJECT_LOCKS = 1

# The audit log sits above this app, so changes here reach it as a signal, inside their transaction.
account_changed = Signal()

_changing: ContextVar[int | None] = ContextVar("changing", default=None)


@contextmanager
def changing(project_id: int) -> Iterator[None]:
    """Open a transaction that has the project to itself. It may be nested.

    The audit chain needs one writer at a time anyway. Taking that turn first rules out deadlocks, and lets a
    change trust whatever it reads inside the block. So load fresh rows inside, and keep slow work outside.
    """
    with transaction.atomic():
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(%s, %s)", [PROJECT_LOCKS, project_id])
        outer = _changing.set(project_id)
        try:
            yield
        finally:
            _changing.reset(outer)


def joining_change(project_id: int) -> AbstractContextManager[None]:
    """The change under way, or else a new one. Unlike a nested `changing`, it makes no savepoint."""
    return nullcontext() if _changing.get() == project_id else changing(project_id)
