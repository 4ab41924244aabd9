import os
import signal
import sys
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandParser
from django.db import OperationalError


class Command(BaseCommand):
    help = "Run all of HCP in the foreground: PostgreSQL and Redis unless you name your own, web, workers and beat."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--demo", action="store_true", help="Add a demo project with documents and a full queue.")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--host", default="127.0.0.1", help="The address to listen on. Set HCP_URL to match.")
        parser.add_argument("--llm", metavar="MODEL", help="Serve this GGUF file or hub model with llama.cpp.")

    def handle(self, *args: Any, demo: bool, host: str, port: int, llm: str | None, **options: Any) -> None:
        from hcp_site.embedded.errors import StartError
        from hcp_site.embedded.startup import run_stack

        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            signal.signal(number, _stop)
        local = "127.0.0.1" if host == "0.0.0.0" else host
        settings.HCP_URL = os.environ["HCP_URL"] = (os.environ.get("HCP_URL") or f"http://{local}:{port}").rstrip("/")
        try:
            run_stack(settings.HCP_HOME, host, port, demo=demo, llm=llm)
        except StartError as error:
            sys.exit(str(error))
        except OperationalError as error:
            sys.exit(f"The database failed while HCP was starting: {' '.join(str(error).split())}")
        except KeyboardInterrupt:
            self.stdout.write("HCP has stopped.")


def _stop(*_: object) -> None:
    # A second Ctrl-C must not cut the clean-up short and leave processes behind.
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.SIG_IGN)
    raise KeyboardInterrupt
