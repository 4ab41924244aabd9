import sys
from typing import Any

from django.core.management import BaseCommand


class Command(BaseCommand):
    help = "Name what is misconfigured or not running. Exits 1 if anything is."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        from hcp_site.operations.doctor import CHECKS

        healthy = True
        for name, check in CHECKS.items():
            try:
                self.stdout.write(f"ok    {name}: {check()}")
            except Exception as error:
                healthy = False
                self.stdout.write(self.style.ERROR(f"FAIL  {name}: {' '.join(str(error).split())}"))
        sys.exit(not healthy)
