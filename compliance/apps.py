from typing import Any

from django.apps import AppConfig


class ComplianceConfig(AppConfig):
    name = "compliance"
    # Stored databases name this app's tables and migrations by this label.
    label = "evidence"

    def ready(self) -> None:
        from compliance.impact import alert_to_impact
        from compliance.text_caches import clear_text_caches
        from core.caches import forget_on_purge
        from ingestion.alerts import admins_alerted
        from ingestion.documents.standing import standing_lost
        from review.notifications import notify_admins

        def notify(sender: Any, message: Any, url: str, **_: Any) -> None:
            notify_admins(sender.pk, message, url)

        def look_for_impact(sender: Any, documents: Any, **_: Any) -> None:
            alert_to_impact(sender, documents)

        admins_alerted.connect(notify, weak=False)
        standing_lost.connect(look_for_impact, weak=False)
        forget_on_purge(clear_text_caches)
