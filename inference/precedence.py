"""Lets a thread that someone is waiting for have the cores, while background threads pause between sequences."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_is_clear = threading.Event()
_is_clear.set()
is_background = ContextVar("is_background", default=False)


@contextmanager
def going_first() -> Iterator[None]:
    _is_clear.clear()
    try:
        yield
    finally:
        _is_clear.set()


def wait_until_clear() -> None:
    """Hold no lock here: the thread that goes first may need it."""
    _is_clear.wait()
