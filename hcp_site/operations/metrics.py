"""Prometheus metrics. They are read from the database at each scrape, so any web process gives the whole picture."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from statistics import quantiles

from django.conf import settings
from django.db.models import Count, Min
from django.http import Http404, HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, generate_latest
from prometheus_client.core import GaugeMetricFamily as Gauge
from prometheus_client.registry import Collector

from core.jobs import job_models
from grounding.models import Run, RunKind
from review.models import Task

RECENT = timedelta(minutes=5)


def metrics(request: HttpRequest) -> HttpResponse:
    token = settings.HCP_METRICS_TOKEN
    if not token or not constant_time_compare(request.headers.get("Authorization", ""), f"Bearer {token}"):
        raise Http404
    registry = CollectorRegistry()
    registry.register(DatabaseCollector())
    return HttpResponse(generate_latest(registry), content_type=CONTENT_TYPE_LATEST)


class DatabaseCollector(Collector):
    def collect(self) -> Iterator[Gauge]:
        now = timezone.now()
        yield from _jobs()
        yield from _reviews(now)
        yield _verification_time(now)


def _jobs() -> Iterator[Gauge]:
    waiting = Gauge("hcp_jobs_waiting", "Jobs that are queued or running.", labels=["queue", "job"])
    failed = Gauge("hcp_jobs_failed", "Jobs, deliveries among them, that ended in an error.", labels=["queue", "job"])
    for model in job_models():
        labels, jobs = [model.queue, model._meta.label_lower], model._default_manager
        waiting.add_metric(labels, jobs.filter(wake_at__isnull=False).count())
        failed.add_metric(labels, jobs.filter(wake_at=None, error__isnull=False).count())
    yield from (waiting, failed)


def _reviews(now: datetime) -> Iterator[Gauge]:
    depth = Gauge("hcp_review_tasks_open", "Open review tasks.", labels=["level"])
    oldest = Gauge("hcp_review_oldest_task_seconds", "Age of the oldest open review task.", labels=["level"])
    tasks = Task.objects.filter(closed_at=None)
    for level, count, opened in tasks.values_list("level").annotate(Count("pk"), Min("created_at")).order_by():
        depth.add_metric([str(level)], count)
        oldest.add_metric([str(level)], (now - opened).total_seconds())
    yield from (depth, oldest)
    missed = Task.objects.filter(missed_at__isnull=False).count()
    yield Gauge("hcp_review_deadlines_missed", "Tasks that have ever missed a deadline.", missed)
    yield Gauge("hcp_review_tasks_overdue", "Open tasks past their deadline.", tasks.filter(due_at__lt=now).count())


def _verification_time(now: datetime) -> Gauge:
    gauge = Gauge("hcp_verification_seconds", "From request to verdict, over five minutes.", labels=["quantile"])
    runs = Run.objects.filter(kind=RunKind.VERIFICATION, bulk=None, verdict__created_at__gt=now - RECENT)
    seconds = [(end - start).total_seconds() for start, end in runs.values_list("created_at", "verdict__created_at")]
    if seconds:
        # Doubled, because quantiles need two values at least.
        cuts = quantiles(seconds * 2, n=100, method="inclusive")
        for percent in (50, 95, 99):
            gauge.add_metric([str(percent / 100)], cuts[percent - 1])
    return gauge
