"""Writing deliveries. Each is written in the transaction of the change that it tells of."""

import json
from datetime import timedelta
from typing import Any

from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from audit.log import record
from core.changes import changing
from core.errors import RefusedError
from grounding.models import Run
from review.integrations.deliveries import afresh
from review.integrations.webhooks.models import UNDELIVERED, Delivery, Endpoint
from review.integrations.webhooks.payloads import TEST_EVENT, RunEventSerializer

KEPT_FOR = timedelta(days=90)


def announce(run: Run, event: str = "") -> None:
    """Called in the transaction that changes the run. With no `event`, it is the run's status that has changed."""
    event = event or f"run.{run.status}"
    if endpoints := list(Endpoint.objects.filter(project=run.project_id, events__contains=[event])):
        data = RunEventSerializer(run).data
        for endpoint in endpoints:
            _queue(endpoint, event, data, run)


def send_test(endpoint: Endpoint, *, actor: User) -> Delivery:
    with changing(endpoint.project_id):
        record(endpoint.project_id, "endpoint.tested", endpoint, actor=actor)
        return _queue(endpoint, TEST_EVENT, {}, None)


def replay(endpoint: Endpoint, deliveries: QuerySet[Delivery], *, actor: User) -> int:
    """Send these again, starting with the next sweep. One that is queued or being sent is left to that."""
    with changing(endpoint.project_id):
        endpoint.refresh_from_db()
        if endpoint.paused:
            raise RefusedError("paused", _("This endpoint is paused, so nothing was sent. Resume it, then replay."))
        idle = deliveries.filter(UNDELIVERED | Q(wake_at=None)).exclude(leased_until__gt=timezone.now())
        if count := idle.update(**afresh()):
            Endpoint.objects.filter(pk=endpoint.pk).update(resting_until=None)
            record(endpoint.project_id, "endpoint.replayed", endpoint, actor=actor, deliveries=count)
    return count


def forget_delivered() -> None:
    """Failed deliveries stay until someone replays them."""
    old = Delivery.objects.filter(wake_at=None, error__isnull=True, created_at__lt=timezone.now() - KEPT_FOR)
    Delivery.objects.filter(pk__in=old.values("pk")[:20_000]).delete()


def forget_metadata(run: Run) -> None:
    for delivery in Delivery.objects.filter(run=run):
        body = json.loads(delivery.body)
        body["data"]["metadata"] = {}
        Delivery.objects.filter(pk=delivery.pk).update(body=json.dumps(body))


def _queue(endpoint: Endpoint, event: str, data: dict[str, Any], run: Run | None) -> Delivery:
    body = json.dumps({"type": event, "timestamp": timezone.now().isoformat(), "data": data})
    delivery = endpoint.deliveries.create(event=event, run=run, body=body)
    delivery.wake_worker()
    return delivery
