"""Telling the loss of the database from a fault of the work in hand, and waiting it out."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

import psycopg
from django.db import connection

PAUSE_SECONDS = 0.5
# A failed connection, and a server that is stopping, has crashed or is starting. A closed socket has no code.
_LOST = ("08", "57P")


def is_outage(error: Exception) -> bool:
    cause = error.__cause__ or error
    if not isinstance(cause, psycopg.OperationalError | psycopg.InterfaceError):
        return False
    return cause.sqlstate is None or cause.sqlstate.startswith(_LOST)


@contextmanager
def pausing_on_outage() -> Iterator[None]:
    """For the body of a loop, whose next turn connects afresh."""
    try:
        yield
    except Exception as error:
        if not is_outage(error):
            raise
        connection.close()
        time.sleep(PAUSE_SECONDS)
