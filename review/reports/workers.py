from celery import shared_task

from core.periodic import every
from review.reports import monthly


@shared_task
def email_report(report_id: str) -> None:
    monthly.email_report(report_id)


@every(900)
def produce_due_reports() -> None:
    monthly.produce_due_reports()
