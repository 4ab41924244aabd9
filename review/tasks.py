from celery import shared_task

from review import notifications


@shared_task(time_limit=120)
def email_notification(notification_id: str) -> None:
    notifications.email_notification(notification_id)
