from typing import Any

from django.apps import AppConfig

from review.receivers import on
from review.signals import run_announced


class WebhooksConfig(AppConfig):
    name = "review.integrations.webhooks"

    def ready(self) -> None:
        from grounding.runs.review_seam import run_notified

        def notify(run: Any, event: str, **_: Any) -> None:
            from review.integrations.webhooks.outbox import announce

            announce(run, event)

        on(run_announced, "run", "review.integrations.webhooks.outbox.announce")
        run_notified.connect(notify, weak=False)
