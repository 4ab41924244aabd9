from celery import shared_task

from grounding.generation import work


@shared_task
def generate(run_id: str) -> None:
    work.generate(run_id)
