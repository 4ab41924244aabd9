from celery import shared_task

from accounts.models import Project
from audit.checkpoints import write_checkpoint
from core.periodic import every
from ingestion.anchoring import anchors


@shared_task(time_limit=300)
def send_anchor(anchor_id: str) -> None:
    anchors.send_anchor(anchor_id)


@every(60)
def checkpoint_and_anchor() -> None:
    for project_id in Project.objects.values_list("pk", flat=True):
        write_checkpoint(project_id)
    anchors.queue_anchors()
