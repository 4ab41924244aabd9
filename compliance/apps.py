from typing import Any

from django.apps import AppConfig
from django.db.models.signals import post_migrate


class ComplianceConfig(AppConfig):
    name = "compliance"
    # Stored databases name this app's tables and migrations by this label.
    label = "evidence"

    def ready(self) -> None:
        from compliance.impact import alert_to_impact
        from compliance.reassessment import start_reassessment
        from compliance.text_caches import clear_text_caches
        from core.caches import forget_on_purge
        from ingestion.alerts import admins_alerted
        from ingestion.documents.standing import standing_lost, standing_restored
        from review.notifications import notify_admins

        def notify(sender: Any, message: Any, url: str, **_: Any) -> None:
            notify_admins(sender.pk, message, url)

        def look_for_impact(sender: Any, documents: Any, **_: Any) -> None:
            alert_to_impact(sender, documents)

        def reassess(sender: Any, documents: Any, **_: Any) -> None:
            start_reassessment(sender, documents)

        def upgrade(plan: Any = (), **_: Any) -> None:
            from grounding.runs.upgrade import release_proven_fields

            release_proven_fields(plan)

        post_migrate.connect(upgrade, sender=self, weak=False)
        admins_alerted.connect(notify, weak=False)
        standing_lost.connect(look_for_impact, weak=False)
        standing_lost.connect(reassess, weak=False)
        standing_restored.connect(reassess, weak=False)
        forget_on_purge(clear_text_caches)
