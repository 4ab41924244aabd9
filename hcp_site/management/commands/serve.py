import os
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandParser

from hcp_site.embedded.application import services


class Command(BaseCommand):
    help = "Run one of the processes of `hcp up` alone. For containers, and for more machines."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "service", choices=["web", "models", "reading", "generation", "proving", "deliveries", "beat"]
        )
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=8000)

    def handle(self, *args: Any, service: str, host: str, port: int, **options: Any) -> None:
        settings.HCP_HOME.root.mkdir(mode=0o700, parents=True, exist_ok=True)
        chosen = next(each for each in services(settings.HCP_HOME, host, port) if each.name == service)
        os.execvpe(chosen.command[0], list(map(str, chosen.command)), {**os.environ, **chosen.environment})
