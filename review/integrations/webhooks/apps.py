from django.apps import AppConfig

from review.receivers import on
from review.signals import run_announced


class WebhooksConfig(AppConfig):
    name = "review.integrations.webhooks"

    def ready(self) -> None:
        on(run_announced, "run", "review.integrations.webhooks.outbox.announce")
