"""Starts a worker afresh when its child process has died.

Once it has reconnected to Redis, Celery gives no work to a child that replaces a dead one, and the queue stands still.
"""

import contextlib
import os
import signal
import sys
import threading
import time
from typing import Any

from celery.concurrency.prefork import TaskPool
from celery.signals import worker_ready


@worker_ready.connect
def watch_children(sender: Any, **_: Any) -> None:
    if isinstance(sender.pool, TaskPool):
        threading.Thread(target=_restart_on_replacement, args=(sender.pool,), daemon=True).start()


def _restart_on_replacement(pool: TaskPool) -> None:
    first = set(pool.info["processes"])
    while (children := set(pool.info["processes"])) <= first:
        time.sleep(0.5)
    for child in children:
        with contextlib.suppress(ProcessLookupError, ChildProcessError):
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)
    os.execv(sys.executable, sys.orig_argv)
