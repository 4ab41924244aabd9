from celery import shared_task

from grounding.proving import consulting


@shared_task
def consult_llm(consultation_id: str) -> None:
    consulting.consult_llm(consultation_id)
