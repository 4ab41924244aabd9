"""Posting a delivery, signed as Standard Webhooks specifies."""

import time
from contextlib import suppress
from http import HTTPStatus

import requests
from django.urls import reverse
from django.utils import timezone
from standardwebhooks import Webhook

from audit.encryption import UndecryptableError, decrypt
from core import jobs
from core.bilingual import Bilingual
from core.changes import changing
from core.outbound import guarded_session
from review.integrations import deliveries
from review.integrations.deliveries import DeliveryError
from review.integrations.webhooks.endpoints import change_endpoint
from review.integrations.webhooks.models import FAILED, Delivery, Endpoint
from review.notifications import notify_admins

PAUSED = Bilingual("该地址已暂停，未发送。", "Not sent, as the endpoint is paused.")
REFUSED = Bilingual("对方返回 HTTP {status}。", "The endpoint answered HTTP {status}.")
GONE = Bilingual("对方返回 HTTP 410，该地址已暂停。", "The endpoint answered HTTP 410, and has been paused.")
GAVE_UP = Bilingual("有 Webhook 未能送达，可在页面中重发。", "A webhook could not be delivered. It can be replayed.")


def deliver(delivery_id: str) -> None:
    with jobs.leased(Delivery, delivery_id) as delivery:
        if delivery is None:
            return
        endpoint, is_test = delivery.endpoint, delivery.run_id is None
        if endpoint.paused and not is_test:
            delivery.finish(("paused", PAUSED))
        elif endpoint.resting_until and endpoint.resting_until > timezone.now() and not is_test:
            deliveries.wait_until(delivery, endpoint.resting_until)
        else:
            _attempt(delivery)


def _attempt(delivery: Delivery) -> None:
    started = time.monotonic()
    status, error = _post(delivery)
    seconds = time.monotonic() - started
    with changing(delivery.endpoint.project_id):
        # The endpoint may have been removed meanwhile, and its deliveries with it.
        endpoint = Endpoint.objects.filter(pk=delivery.endpoint_id)
        if endpoint.update(resting_until=error and deliveries.rest_until(error, seconds)):
            delivery.log.create(status=status, error=error and error.as_json(), milliseconds=round(seconds * 1000))
            _conclude(delivery, error)


def _post(delivery: Delivery) -> tuple[int | None, DeliveryError | None]:
    try:
        with guarded_session() as session:
            response = session.post(
                delivery.endpoint.url,
                delivery.body.encode(),
                headers=_headers(delivery),
                timeout=deliveries.TIMEOUT_SECONDS,
                stream=True,
            )
            response.close()
    except UndecryptableError:
        return None, DeliveryError("lost_secret", deliveries.LOST_SECRET, final=True)
    except requests.RequestException as error:
        return None, deliveries.network_failure(error)
    status = response.status_code
    if status == HTTPStatus.GONE:
        return status, DeliveryError("gone", GONE, final=True)
    if not HTTPStatus.OK <= status < HTTPStatus.MULTIPLE_CHOICES:
        return status, DeliveryError("refused", REFUSED.format(status=status), pause=deliveries.asked_pause(response))
    return status, None


def _headers(delivery: Delivery) -> dict[str, str]:
    endpoint, now = delivery.endpoint, timezone.now()
    secrets = [decrypt(endpoint.secret)]
    if endpoint.previous_expires_at and endpoint.previous_expires_at > now:
        with suppress(UndecryptableError):
            secrets.append(decrypt(endpoint.previous_secret))
    return {
        "Content-Type": "application/json",
        "User-Agent": "HCP",
        "webhook-id": str(delivery.pk),
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": " ".join(Webhook(secret).sign(str(delivery.pk), now, delivery.body) for secret in secrets),
    }


def _conclude(delivery: Delivery, error: DeliveryError | None) -> None:
    if error is None or delivery.run_id is None:
        # Someone is watching a test, so it is not tried again.
        delivery.finish((error.code, error.message) if error else None)
        return
    if deliveries.retry_or_give_up(delivery, error):
        return
    endpoint = delivery.endpoint
    endpoint.refresh_from_db()
    if error.code == "gone":
        change_endpoint(endpoint, endpoint.url, endpoint.events, paused=True, actor=None)
    if not endpoint.deliveries.filter(FAILED, run__isnull=False).exclude(pk=delivery.pk).exists():
        notify_admins(endpoint.project_id, GAVE_UP, reverse("webhook", args=[endpoint.project.slug, endpoint.pk]))
