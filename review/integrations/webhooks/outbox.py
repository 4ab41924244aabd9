"""Writing deliveries. An event holds ids and codes only: the app fetches the run, and so gets what stands now."""

import json
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from accounts.models import User
from audit.log import record
from core.changes import changing
from grounding.models import Run, RunStatus
from review.integrations.deliveries import afresh
from review.integrations.webhooks.models import Delivery, Endpoint

TEST_EVENT = "endpoint.test"
KEPT_FOR = timedelta(days=90)


def announce(run: Run) -> None:
    """Called in the transaction that settles the run."""
    event = f"run.{run.status}"
    data = {
        "id": str(run.pk),
        "kind": run.kind,
        "status": run.status,
        "snapshot": run.snapshot_id,
        "released_by": run.released_by if run.status == RunStatus.RELEASED else None,
        "error": run.error and run.error["code"],
        "url": f"{settings.HCP_URL}/api/v1/runs/{run.pk}/",
    }
    for endpoint in Endpoint.objects.filter(project=run.project_id, events__contains=[event]):
        _queue(endpoint, event, data, run)


def send_test(endpoint: Endpoint, *, actor: User) -> Delivery:
    with changing(endpoint.project_id):
        record(endpoint.project_id, "endpoint.tested", endpoint, actor=actor)
        return _queue(endpoint, TEST_EVENT, {}, None)


def replay(endpoint: Endpoint, deliveries: QuerySet[Delivery], *, actor: User) -> int:
    """Send these again, starting with the next sweep."""
    with changing(endpoint.project_id):
        count = deliveries.update(**afresh())
        record(endpoint.project_id, "endpoint.replayed", endpoint, actor=actor, deliveries=count)
    return count


def forget_delivered() -> None:
    """Failed deliveries stay until someone replays them."""
    old = Delivery.objects.filter(wake_at=None, error__isnull=True, created_at__lt=timezone.now() - KEPT_FOR)
    Delivery.objects.filter(pk__in=old.values("pk")[:20_000]).delete()


def _queue(endpoint: Endpoint, event: str, data: dict[str, Any], run: Run | None) -> Delivery:
    body = json.dumps({"type": event, "timestamp": timezone.now().isoformat(), "data": data})
    delivery = endpoint.deliveries.create(event=event, run=run, body=body)
    delivery.wake_worker()
    return delivery
