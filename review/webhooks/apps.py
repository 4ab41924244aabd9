from django.apps import AppConfig


class WebhooksConfig(AppConfig):
    name = "review.webhooks"

    def ready(self) -> None:
        from review.signals import run_announced
        from review.webhooks.outbox import announce

        run_announced.connect(lambda run, **_: announce(run), weak=False)
