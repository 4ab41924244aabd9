from celery import Task, shared_task

from grounding.runs import crowds, lifecycle, rechecks, warming


@shared_task(bind=True, time_limit=600)
def verify_run(task: Task, run_id: str) -> None:
    if task.request.called_directly:
        lifecycle.verify_run(run_id)
    else:
        crowds.verify_with_others(run_id)


@shared_task(time_limit=600)
def verify_recheck(recheck_id: str) -> None:
    rechecks.verify_recheck(recheck_id)


@shared_task(time_limit=600)
def warm_snapshot(snapshot_id: str, place: int = 0, start: int = 0) -> None:
    """In short turns, so that answers get in between."""
    if following := warming.warm_document(snapshot_id, place, start):
        warm_snapshot.apply_async([snapshot_id, *following], queue="models")
