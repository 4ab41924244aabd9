from celery import shared_task

from core import jobs
from core.periodic import every
from ingestion.documents import intake
from ingestion.snapshots import integrity
from ingestion.sources import sync_files, sync_schedule


@shared_task(time_limit=4 * 3600)
def read_document(document_id: str) -> None:
    intake.read_document(document_id)


@shared_task(time_limit=4 * 3600)
def pull_source(sync_id: str) -> None:
    sync_files.pull_source(sync_id)


@every(10)
def sweep_jobs() -> None:
    jobs.sweep()


@every(60)
def request_due_syncs() -> None:
    sync_schedule.request_due_syncs()


@every(60, queue="reading", time_limit=4 * 3600)
def sweep_snapshots() -> None:
    integrity.sweep()
