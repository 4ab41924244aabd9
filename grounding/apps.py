from typing import Any

from celery import current_app
from django.apps import AppConfig
from django.db import transaction


class GroundingConfig(AppConfig):
    name = "grounding"

    def ready(self) -> None:
        from ingestion.snapshots.sealing import snapshot_sealed

        snapshot_sealed.connect(_ask_for_warming)


def _ask_for_warming(snapshot: Any, **_: Any) -> None:
    """This is no job: if the message is lost, the first answer does the work."""
    task = "grounding.workers.warm_snapshot"
    transaction.on_commit(lambda: current_app.send_task(task, [snapshot.pk], queue="models"), robust=True)
