"""Commands that need the database work whether or not `hcp up` is running."""

import os
import sys
from collections.abc import Callable
from typing import NoReturn

from django.conf import settings
from django.db import OperationalError, connection

from hcp_site.embedded.errors import StartError
from hcp_site.embedded.servers import start_servers
from hcp_site.embedded.supervisor import Supervisor


def rerun_with_servers(command: Callable[[], None], error: OperationalError) -> None:
    home = settings.HCP_HOME
    # Only a command that never connected is sure to have done nothing yet.
    if os.environ.get("DATABASE_URL") or connection.connection is not None:
        _give_up(f"The database failed: {' '.join(str(error).split())}")
    if not (home.root / "postgres").exists():
        _give_up(f"There is no HCP installation in {home.root}; set HCP_HOME or DATABASE_URL, or run `hcp up`.")
    try:
        with Supervisor(home) as supervisor:
            start_servers(supervisor)
            command()
    except StartError as refusal:
        _give_up(str(refusal))


def _give_up(message: str) -> NoReturn:
    # Not 1, which `hcp audit` keeps for "something changed".
    print(message, file=sys.stderr)
    sys.exit(2)
