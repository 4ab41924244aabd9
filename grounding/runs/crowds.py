"""Verifies the runs that are waiting side by side, so that rules, models and PostgreSQL are all kept busy.

A bulk's runs pause for a single answer that comes while they are under way.
"""

import logging
from collections.abc import Sequence
from concurrent.futures import wait

from django.db import close_old_connections
from django.utils import timezone

from grounding.models import Run
from grounding.runs.lifecycle import verify_run
from inference import precedence
from inference.pools import shared_pool

logger = logging.getLogger(__name__)

THREADS = 3
# The worker's other jobs, such as a lawyer's check of a correction, wait for these.
MOST_RUNS = 8
LOOK_AGAIN_SECONDS = 0.02


def verify_with_others(run_id: str) -> None:
    """A run that has been cut short goes alone, as it may be what crashed the worker."""
    if run_id in (singles := _waiting(of_bulks=False)):
        _verify_together(singles)
    elif run_id in (of_bulks := _waiting(of_bulks=True)):
        _verify_giving_way(of_bulks)
    else:
        verify_run(run_id)


def _waiting(*, of_bulks: bool) -> list[str]:
    untried = Run.objects.filter(Run.UNFINISHED, wake_at__lte=timezone.now(), attempts=0, bulk__isnull=not of_bulks)
    return [str(pk) for pk in untried.order_by("wake_at").values_list("pk", flat=True)[:MOST_RUNS]]


def _verify_together(run_ids: Sequence[str]) -> None:
    if len(run_ids) == 1:
        verify_run(run_ids[0])
    else:
        wait([shared_pool("runs", THREADS).submit(_verify_in_thread, each) for each in run_ids])


def _verify_giving_way(run_ids: Sequence[str]) -> None:
    """Only so many single answers go first, so that a stream of them does not stop a bulk for good."""
    pool, room = shared_pool("bulk runs", THREADS), MOST_RUNS
    under_way = [pool.submit(_verify_in_thread, each, is_background=True) for each in run_ids]
    try:
        while room > 0 and wait(under_way, LOOK_AGAIN_SECONDS).not_done:
            if singles := _waiting(of_bulks=False):
                room -= len(singles)
                with precedence.going_first():
                    _verify_together(singles)
    finally:
        wait(under_way)


def _verify_in_thread(run_id: str, *, is_background: bool = False) -> None:
    precedence.is_background.set(is_background)
    try:
        close_old_connections()
        verify_run(run_id)
    except Exception:
        logger.exception("A verification failed, and is left to the sweep")
