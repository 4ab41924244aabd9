from typing import Any

from django.apps import AppConfig


class EvidenceConfig(AppConfig):
    name = "review.evidence"

    def ready(self) -> None:
        from ingestion.alerts import admins_alerted
        from ingestion.caches import forget_on_purge
        from ingestion.standing import standing_lost
        from review.evidence.impact import alert_to_impact
        from review.evidence.text_caches import clear_text_caches
        from review.notifications import notify_admins

        def notify(sender: Any, message: Any, url: str, **_: Any) -> None:
            notify_admins(sender.pk, message, url)

        def look_for_impact(sender: Any, documents: Any, **_: Any) -> None:
            alert_to_impact(sender, documents)

        admins_alerted.connect(notify, weak=False)
        standing_lost.connect(look_for_impact, weak=False)
        forget_on_purge(clear_text_caches)
