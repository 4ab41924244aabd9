from celery import shared_task

from review.incidents import regressions


@shared_task(time_limit=600)
def replay_escape(regression_id: str) -> None:
    regressions.replay_escape(regression_id)
