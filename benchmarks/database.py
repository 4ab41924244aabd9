"""A scratch installation for benchmarks that call Django in their own process."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def scratch_database() -> Iterator[None]:
    """Start PostgreSQL and Redis in a temporary home, and migrate. Import models only inside the block."""
    with tempfile.TemporaryDirectory(prefix="hcp-benchmark-") as home:
        os.environ |= {
            "HCP_HOME": home,
            "DATABASE_URL": "",
            "REDIS_URL": "",
            "HCP_SECRET_KEY": "benchmark" * 6,
        }
        os.environ["DJANGO_SETTINGS_MODULE"] = "hcp_site.settings"
        import django
        from django.conf import settings
        from django.core.management import call_command

        from hcp_site.embedded.servers import start_postgres, start_redis
        from hcp_site.embedded.supervisor import Supervisor

        with Supervisor(settings.HCP_HOME) as supervisor:
            start_postgres(supervisor)
            start_redis(supervisor)
            django.setup()
            call_command("migrate", verbosity=0, skip_checks=True)
            yield
