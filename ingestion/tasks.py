from celery import shared_task

from ingestion import documents, integrity, jobs, pulls, syncs
from ingestion.periodic import every


@shared_task(time_limit=4 * 3600)
def read_document(document_id: str) -> None:
    documents.read_document(document_id)


@shared_task(time_limit=4 * 3600)
def pull_source(sync_id: str) -> None:
    pulls.pull_source(sync_id)


@every(10)
def sweep_jobs() -> None:
    jobs.sweep()


@every(60)
def request_due_syncs() -> None:
    syncs.request_due_syncs()


@every(60, queue="reading", time_limit=4 * 3600)
def sweep_snapshots() -> None:
    integrity.sweep()
