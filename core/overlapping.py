"""Lets a worker begin its next job while a thread ends the last."""

import logging
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait

from django.db import close_old_connections

logger = logging.getLogger(__name__)


class Overlap:
    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, "overlap")
        self._under_way: list[Future[None]] = []

    def start(self, work: Callable[[], None]) -> None:
        """Waits for the work before it, so that a task's time limit also catches a thread that is stuck."""
        wait(self._under_way)
        self._under_way = [self._thread.submit(_as_task, work)]


def _as_task(work: Callable[[], None]) -> None:
    try:
        close_old_connections()
        work()
    except Exception:
        logger.exception("The end of a job failed, and is left to the sweep")
