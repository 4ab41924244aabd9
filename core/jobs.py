"""Background work as rows. A message only wakes a worker; a lease says who is working; a sweep finds the rest."""

import logging
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from datetime import datetime, timedelta
from typing import Any, ClassVar, TypeVar

from celery import current_app
from django.apps import apps
from django.db import DatabaseError, InterfaceError, OperationalError, connection, models, transaction
from django.db.models import F, Q
from django.utils import timezone

from core.bilingual import Bilingual
from core.outages import is_outage, pausing_on_outage

logger = logging.getLogger(__name__)

LEASE = timedelta(seconds=30)
REMINDER = timedelta(seconds=30)
# A worker's clock may be behind that of the machine which has just queued the job.
CLOCK_SKEW = timedelta(seconds=2)
MAX_ATTEMPTS = 3
# A connection pooler may swallow notifications.
LOOK_AGAIN_SECONDS = 0.5
GAVE_UP = Bilingual(
    f"处理连续中断了 {MAX_ATTEMPTS} 次，已停止。",
    f"Work on this was cut short {MAX_ATTEMPTS} times, and has stopped.",
)


class Job(models.Model):
    """A row that a worker has to finish. No worker takes it before `wake_at`, or while that is null."""

    task_name: ClassVar[str]
    queue: ClassVar[str]
    UNFINISHED: ClassVar[Q] = Q(wake_at__isnull=False)

    attempts = models.PositiveSmallIntegerField(default=0)
    wake_at = models.DateTimeField(null=True, default=timezone.now)
    reminded_at = models.DateTimeField(null=True)
    lease_owner = models.UUIDField(null=True)
    leased_until = models.DateTimeField(null=True)
    error = models.JSONField(null=True)

    # Set on the instance that `leased` yields, which can end the job only while the lease is still its own.
    _taken_by: uuid.UUID | None = None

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
        """Store the outcome. False means that the job is finished or another worker's, and nothing was changed."""
        changes["error"] = {"code": error[0], **asdict(error[1])} if error else None
        if not self._let_go(wake_at=None, **changes):
            return False
        _execute(f"NOTIFY {self._channel}")
        return True

    def put_off(self, until: datetime | None, **changes: Any) -> bool:
        """Give the job up until then. False means the same as for `finish`."""
        return self._let_go(wake_at=until, **changes)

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

    def _let_go(self, **changes: Any) -> bool:
        changes |= {"lease_owner": None, "leased_until": None}
        job = _unfinished(type(self)).filter(pk=self.pk)
        if not (job.filter(lease_owner=self._taken_by) if self._taken_by else job).update(**changes):
            return False
        for name, value in changes.items():
            setattr(self, name, value)
        self._taken_by = None
        return True

    @property
    def _channel(self) -> str:
        return connection.ops.quote_name(f"{self._meta.model_name} {self.pk}")


J = TypeVar("J", bound=Job)


@contextmanager
def leased(model: type[J], pk: str, **changes: Any) -> Iterator[J | None]:
    """Yield the job, or None if it is finished, put off or another worker's. Callers give up past MAX_ATTEMPTS."""
    now, owner = timezone.now(), uuid.uuid4()
    due = _unfinished(model).filter(pk=pk, wake_at__lte=now + CLOCK_SKEW).exclude(leased_until__gte=now)
    lease = {"lease_owner": owner, "leased_until": now + LEASE, "wake_at": now + LEASE, "reminded_at": None}
    if not due.update(attempts=F("attempts") + 1, **lease, **changes):
        yield None
        return
    owned = _unfinished(model).filter(pk=pk, lease_owner=owner, leased_until__isnull=False)
    done = threading.Event()
    renewal = threading.Thread(target=_renew, args=(owned, done), daemon=True)
    renewal.start()
    try:
        job = model._default_manager.get(pk=pk)
        job._taken_by = owner
        yield job
    except Exception as error:
        # An attempt that lost the database says nothing against the job.
        _give_back(owned, attempts=F("attempts") - int(is_outage(error)))
        raise
    finally:
        done.set()


def _give_back(job: models.QuerySet[Any], **changes: Any) -> None:
    """It waits for the database no longer than the lease would take to lapse."""
    deadline = timezone.now() + LEASE
    while timezone.now() < deadline:
        with pausing_on_outage():
            job.update(lease_owner=None, leased_until=None, wake_at=timezone.now(), **changes)
            return


def sweep() -> None:
    """Wake a worker for each job whose message was lost or whose worker died."""
    for model in job_models():
        with transaction.atomic():
            now = timezone.now()
            due = model._default_manager.filter(wake_at__lte=now).exclude(reminded_at__gt=now - REMINDER)
            stalled = list(due.order_by("wake_at").select_for_update(skip_locked=True, no_key=True)[:1000])
            _unfinished(model).filter(pk__in=[job.pk for job in stalled]).update(reminded_at=now)
            for job in stalled:
                job.wake_worker()


def job_models() -> list[type[Job]]:
    return [model for model in apps.get_models() if issubclass(model, Job)]


def _unfinished(model: type[J]) -> models.QuerySet[J]:
    return model._default_manager.filter(model.UNFINISHED)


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
