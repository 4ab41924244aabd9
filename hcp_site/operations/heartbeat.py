"""Workers report which queues they serve, and whether their models loaded."""

import contextlib
import threading
import time
from typing import Any

from celery import current_app
from celery.concurrency.thread import TaskPool as ThreadPool
from celery.signals import worker_process_init, worker_ready
from django.core.cache import cache
from redis import RedisError

from grounding.runs.warming import warm_verifier
from grounding.verifier.provers.builtin import scoring

QUEUES = ("models", "reading", "generation", "proving", "deliveries")
OK = "ok"
ABSENT = "no worker is running"
INTERVAL_SECONDS = 5


def queue_states() -> dict[str, str]:
    reported = cache.get_many([f"worker:{queue}" for queue in QUEUES])
    return {queue: reported.get(f"worker:{queue}", ABSENT) for queue in QUEUES}


def forget_workers() -> None:
    cache.delete_many([f"worker:{queue}" for queue in QUEUES])


@worker_process_init.connect
def start_heartbeat(**_: Any) -> None:
    states = {queue: _state_of(queue) for queue in current_app.amqp.queues.consume_from}
    threading.Thread(target=_beat, args=(states,), daemon=True).start()


@worker_ready.connect
def start_heartbeat_of_threads(sender: Any, **_: Any) -> None:
    """A pool of threads has no worker processes to do it."""
    if isinstance(sender.pool, ThreadPool):
        start_heartbeat()


def _state_of(queue: str) -> str:
    if queue == "models":
        try:
            scoring.load()
            warm_verifier()
        except scoring.ModelUnavailableError as error:
            return str(error)
    return OK


def _beat(states: dict[str, str]) -> None:
    while True:
        with contextlib.suppress(RedisError):
            cache.set_many({f"worker:{queue}": state for queue, state in states.items()}, 6 * INTERVAL_SECONDS)
        time.sleep(INTERVAL_SECONDS)
        states = {queue: state if state == OK else _state_of(queue) for queue, state in states.items()}
