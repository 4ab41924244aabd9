from celery import shared_task

from grounding.memos import work
from ingestion.reading import limits


@shared_task(time_limit=limits.SECONDS_A_FILE + 60)
def continue_check(check_id: str) -> None:
    work.continue_check(check_id)
