from collections.abc import Callable
from typing import Any

from celery import current_app, shared_task


def every(seconds: int, *, queue: str = "deliveries", time_limit: int = 600) -> Callable[[Callable[[], None]], Any]:
    """Make a function in a `workers` module into a task that beat starts at this interval. It must be idempotent."""

    def schedule(work: Callable[[], None]) -> Any:
        name = f"{work.__module__}.{work.__name__}"
        options = {"queue": queue, "expires": seconds}
        current_app.conf.beat_schedule[name] = {"task": name, "schedule": seconds, "options": options}
        return shared_task(name=name, time_limit=time_limit)(work)

    return schedule
