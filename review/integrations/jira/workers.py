from celery import shared_task

from core.periodic import every
from review.integrations.jira import alignment, polling


@shared_task
def align_ticket(ticket_id: str) -> None:
    alignment.align_ticket(ticket_id)


@every(300)
def poll_jira() -> None:
    polling.poll_all()
