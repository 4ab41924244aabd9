from celery import shared_task

from grounding.runs import lifecycle, rechecks


@shared_task(time_limit=600)
def verify_run(run_id: str) -> None:
    lifecycle.verify_run(run_id)


@shared_task(time_limit=600)
def verify_recheck(recheck_id: str) -> None:
    rechecks.verify_recheck(recheck_id)
