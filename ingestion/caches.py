"""Emptying each process's caches of document text after a purge, even if the process is idle."""

import logging
import os
import threading
import time
import uuid
from collections.abc import Callable
from functools import cache

from django.core.cache import cache as shared
from redis import RedisError

logger = logging.getLogger(__name__)

LAST_PURGE = "last-purge"
WATCH_SECONDS = 2

_clearers: list[Callable[[], object]] = []


def forget_on_purge(clear: Callable[[], object]) -> None:
    _clearers.append(clear)


def announce_purge() -> None:
    _clear_all()
    shared.set(LAST_PURGE, uuid.uuid4().hex, None)


def watch_for_purges() -> None:
    """Call before caching text. It starts one thread a process."""
    _start_watching(os.getpid())


@cache
def _start_watching(process: int) -> None:
    threading.Thread(target=_watch, args=[_last_purge()], daemon=True, name="purge-watch").start()


def _watch(seen: str | None) -> None:
    while True:
        time.sleep(WATCH_SECONDS)
        if (last := _last_purge()) not in (seen, None):
            seen = last
            _clear_all()


def _last_purge() -> str | None:
    try:
        return shared.get(LAST_PURGE)
    except RedisError:
        logger.debug("Could not ask Redis about purges")
        return None


def _clear_all() -> None:
    for clear in _clearers:
        clear()
