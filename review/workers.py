from celery import shared_task

from core.periodic import every
from review import notifications
from review.tasks import escalation


@shared_task(time_limit=120)
def email_notification(notification_id: str) -> None:
    notifications.email_notification(notification_id)


@every(30)
def keep_time() -> None:
    escalation.keep_time()
