from celery import shared_task

from compliance import inspection, purge, reassessment
from core.periodic import every


@shared_task(time_limit=600)
def continue_purge(order_id: str) -> None:
    purge.continue_purge(order_id)


@shared_task(time_limit=600)
def finish_purge(purge_id: str) -> None:
    purge.finish_purge(purge_id)


@shared_task(time_limit=600)
def continue_reassessment(reassessment_id: str) -> None:
    reassessment.continue_reassessment(reassessment_id)


@every(24 * 3600, queue="reading", time_limit=4 * 3600)
def audit_projects() -> None:
    inspection.audit_and_alert()
