"""Verifies the runs that are waiting side by side, so that rules, models and PostgreSQL are all kept busy."""

import logging
from concurrent.futures import wait

from django.db import close_old_connections
from django.utils import timezone

from grounding.models import Run
from grounding.runs.lifecycle import verify_run
from inference.pools import shared_pool

logger = logging.getLogger(__name__)

THREADS = 3
# The worker's other jobs, such as a lawyer's check of a correction, wait for these.
MOST_RUNS = 8


def verify_with_others(run_id: str) -> None:
    """A run that has been cut short goes alone, as it may be what crashed the worker."""
    untried = Run.objects.filter(Run.UNFINISHED, wake_at__lte=timezone.now(), attempts=0).order_by("wake_at")
    waiting = [str(pk) for pk in untried.values_list("pk", flat=True)[:MOST_RUNS]]
    if run_id in waiting and len(waiting) > 1:
        wait([shared_pool("runs", THREADS).submit(_verify_in_thread, each) for each in waiting])
    else:
        verify_run(run_id)


def _verify_in_thread(run_id: str) -> None:
    try:
        close_old_connections()
        verify_run(run_id)
    except Exception:
        logger.exception("A verification failed, and is left to the sweep")
