from celery import shared_task

from ingestion import documents, jobs
from ingestion.periodic import every


@shared_task(time_limit=4 * 3600)
def read_document(document_id: str) -> None:
    documents.read_document(document_id)


@every(10)
def sweep_jobs() -> None:
    jobs.sweep()
