from celery import shared_task

from grounding import rechecks, runs


@shared_task(time_limit=600)
def verify_run(run_id: str) -> None:
    runs.verify_run(run_id)


@shared_task(time_limit=600)
def verify_recheck(recheck_id: str) -> None:
    rechecks.verify_recheck(recheck_id)
