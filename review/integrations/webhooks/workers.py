from celery import shared_task

from core.periodic import every
from review.integrations.webhooks import outbox, sending


@shared_task
def deliver(delivery_id: str) -> None:
    sending.deliver(delivery_id)


@every(3600)
def forget_delivered() -> None:
    outbox.forget_delivered()
