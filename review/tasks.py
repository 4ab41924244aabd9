from celery import shared_task

from ingestion.periodic import every
from review import notifications, timekeeping


@shared_task(time_limit=120)
def email_notification(notification_id: str) -> None:
    notifications.email_notification(notification_id)


@every(30)
def keep_time() -> None:
    timekeeping.keep_time()
