"""Many threads wait for a model at once, but they read documents by turns, since they share the documents' caches."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

_turn = threading.Lock()


@contextmanager
def taking_turns() -> Iterator[None]:
    with _turn:
        yield


@contextmanager
def giving_way() -> Iterator[None]:
    """For the wait itself. Use it inside `taking_turns`."""
    _turn.release()
    try:
        yield
    finally:
        _turn.acquire()
