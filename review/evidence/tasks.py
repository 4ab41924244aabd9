from celery import shared_task

from review.evidence import purge


@shared_task(time_limit=600)
def finish_purge(purge_id: str) -> None:
    purge.finish_purge(purge_id)
