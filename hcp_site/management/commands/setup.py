from typing import Any

from django.conf import settings
from django.core.management import BaseCommand


class Command(BaseCommand):
    help = "Prepare for `hcp serve`: fetch the models, migrate, and make the first admin. Safe to repeat."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        from hcp_site import first_admin
        from hcp_site.embedded import startup

        settings.HCP_HOME.create()
        startup.migrate()
        startup.prepare_models()
        self.stdout.write(first_admin.set_up(settings.HCP_HOME))
