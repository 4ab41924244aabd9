from typing import Any

from django.conf import settings
from django.core.management import BaseCommand


class Command(BaseCommand):
    help = "Download the models and servers now, so that `hcp up` needs no network."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        from hcp_site.embedded import packages
        from hcp_site.embedded.startup import prepare_models

        settings.HCP_HOME.root.mkdir(mode=0o700, parents=True, exist_ok=True)
        packages.install(settings.HCP_HOME, "servers", packages.SERVERS)
        prepare_models()
        self.stdout.write("Everything is downloaded.")
