"""Emptying each process's caches of document text after a purge, even if the process is idle."""

import os
import threading
import time
import uuid
from collections.abc import Callable
from functools import cache

from django.core.cache import cache as shared
from redis import RedisError

LAST_PURGE = "last-purge"
WATCH_SECONDS = 2

_clearers: list[Callable[[], object]] = []
_last_seen: str | None = None


def forget_on_purge(clear: Callable[[], object]) -> None:
    _clearers.append(clear)


def announce_purge() -> None:
    _clear_all()
    shared.set(LAST_PURGE, uuid.uuid4().hex, None)


def heed_purges() -> None:
    """Call before using cached text. From the first call on, a thread keeps asking as well."""
    global _last_seen
    _keep_asking(os.getpid())
    try:
        last = shared.get(LAST_PURGE)
    except RedisError:
        return
    if last != _last_seen:
        _clear_all()
        _last_seen = last


@cache
def _keep_asking(process: int) -> None:
    def ask() -> None:
        while True:
            time.sleep(WATCH_SECONDS)
            heed_purges()

    threading.Thread(target=ask, daemon=True, name="heed-purges").start()


def _clear_all() -> None:
    for clear in _clearers:
        clear()
