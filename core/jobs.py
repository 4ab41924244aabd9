"""Background work as rows. A message only wakes a worker; a lease says who is working; a sweep finds the rest."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from datetime import timedelta
from typing import Any, ClassVar, TypeVar

from celery import current_app
from django.apps import apps
from django.db import DatabaseError, InterfaceError, OperationalError, connection, models, transaction
from django.db.models import F, Q
from django.utils import timezone

from core.bilingual import Bilingual

logger = logging.getLogger(__name__)

LEASE = timedelta(seconds=30)
REMINDER = timedelta(seconds=30)
MAX_ATTEMPTS = 3
# A connection pooler may swallow notifications.
LOOK_AGAIN_SECONDS = 0.5
GAVE_UP = Bilingual(
    f"处理连续中断了 {MAX_ATTEMPTS} 次，已停止。",
    f"Work on this was cut short {MAX_ATTEMPTS} times, and has stopped.",
)


class Job(models.Model):
    """A row that a worker has to finish. `wake_at` is when the sweep next looks at it, and null once it is done."""

    task_name: ClassVar[str]
    queue: ClassVar[str]

    attempts = models.PositiveSmallIntegerField(default=0)
    wake_at = models.DateTimeField(null=True, default=timezone.now)
    leased_until = models.DateTimeField(null=True)
    error = models.JSONField(null=True)

    class Meta:
        abstract = True
        indexes = [models.Index(fields=["wake_at"], condition=Q(wake_at__isnull=False), name="%(class)s_unfinished")]

    @property
    def is_finished(self) -> bool:
        return self.wake_at is None

    def wake_worker(self) -> None:
        transaction.on_commit(
            lambda: current_app.send_task(self.task_name, [str(self.pk)], queue=self.queue), robust=True
        )

    def finish(self, error: tuple[str, Bilingual] | None = None, **changes: Any) -> bool:
        """Store the outcome. False means that another attempt got there first, and nothing was changed."""
        changes |= {"wake_at": None, "leased_until": None}
        changes["error"] = {"code": error[0], **asdict(error[1])} if error else None
        if not _unfinished(type(self)).filter(pk=self.pk).update(**changes):
            return False
        for name, value in changes.items():
            setattr(self, name, value)
        _execute(f"NOTIFY {self._channel}")
        return True

    def wait(self, seconds: float) -> None:
        """Sleep until the job is finished or the time is up, then reload it."""
        self.sleep_until_finished(seconds)
        self.refresh_from_db()

    def sleep_until_finished(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        if seconds > 0:
            with _listening(self._channel) as sleep:
                while (left := deadline - time.monotonic()) > 0 and _unfinished(type(self)).filter(pk=self.pk).exists():
                    sleep(min(left, LOOK_AGAIN_SECONDS))

    @property
    def _channel(self) -> str:
        return connection.ops.quote_name(f"{self._meta.model_name} {self.pk}")


J = TypeVar("J", bound=Job)


@contextmanager
def leased(model: type[J], pk: str, **changes: Any) -> Iterator[J | None]:
    """Yield the job, or None if it is finished or another worker has it. Callers give up past MAX_ATTEMPTS."""
    now = timezone.now()
    job = _unfinished(model).filter(pk=pk)
    free = job.filter(Q(leased_until=None) | Q(leased_until__lt=now))
    if not free.update(attempts=F("attempts") + 1, leased_until=now + LEASE, wake_at=now + LEASE, **changes):
        yield None
        return
    done = threading.Event()
    renewal = threading.Thread(target=_renew, args=(job, done), daemon=True)
    renewal.start()
    try:
        yield model._default_manager.get(pk=pk)
    except Exception:
        done.set()
        renewal.join()
        job.update(leased_until=None, wake_at=timezone.now())
        raise
    finally:
        done.set()


def sweep() -> None:
    """Wake a worker for each job whose message was lost or whose worker died."""
    for model in job_models():
        with transaction.atomic():
            now = timezone.now()
            due = model._default_manager.filter(wake_at__lte=now).order_by("wake_at")
            stalled = list(due.select_for_update(skip_locked=True, no_key=True)[:1000])
            _unfinished(model).filter(pk__in=[job.pk for job in stalled]).update(wake_at=now + REMINDER)
            for job in stalled:
                job.wake_worker()


def job_models() -> list[type[Job]]:
    return [model for model in apps.get_models() if issubclass(model, Job)]


def _unfinished(model: type[J]) -> models.QuerySet[J]:
    return model._default_manager.filter(wake_at__isnull=False)


def _execute(statement: str) -> None:
    with connection.cursor() as cursor:
        cursor.execute(statement)


@contextmanager
def _listening(channel: str) -> Iterator[Callable[[float], None]]:
    """Yields a sleep that a notification on the channel cuts short."""

    def sleep(seconds: float) -> None:
        with connection.wrap_database_errors:
            list(connection.connection.notifies(timeout=seconds, stop_after=1))

    _execute(f"LISTEN {channel}")
    try:
        yield sleep
    finally:
        with suppress(OperationalError, InterfaceError):
            _execute(f"UNLISTEN {channel}")


def _renew(job: models.QuerySet[Any], done: threading.Event) -> None:
    while not done.wait(LEASE.total_seconds() / 3):
        try:
            until = timezone.now() + LEASE
            job.update(leased_until=until, wake_at=until)
        except DatabaseError:
            logger.warning("Could not renew a lease")
        finally:
            connection.close()
