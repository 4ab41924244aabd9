from django.apps import AppConfig


class SiteConfig(AppConfig):
    name = "hcp_site"

    def ready(self) -> None:
        # Tasks are sent through whichever Celery app was created last, so every process needs this one.
        import hcp_site.celery  # noqa: F401
