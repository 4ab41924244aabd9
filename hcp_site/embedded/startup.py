"""What `hcp up` does, in order."""

import os
import subprocess
import sys
import time

from django.conf import settings
from django.core.management import call_command
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor
from redis import RedisError

from hcp_site import first_admin
from hcp_site.demo import greeting, seeding
from hcp_site.embedded import application, servers
from hcp_site.embedded.errors import StartError
from hcp_site.embedded.supervisor import Supervisor
from hcp_site.home import Home
from hcp_site.operations import disk, heartbeat


def run_stack(home: Home, host: str, port: int, *, demo: bool, llm: str | None) -> None:
    """Run until interrupted."""
    with Supervisor(home) as supervisor:
        application.check_port(host, port)
        settings.SECRET_KEY = os.environ.get("HCP_SECRET_KEY") or home.secret_key()
        prepare_models()
        servers.start_servers(supervisor)
        connect()
        migrate()
        if llm:
            from hcp_site.embedded.llama import start_llama

            os.environ |= start_llama(supervisor, llm)
        for service in application.services(home, host, port):
            supervisor.start(service)
        if demo:
            seeding.seed_demo(supervisor)
        logins = greeting.demo_logins(home) if demo else first_admin.set_up(home)
        supervisor.wait_until(lambda: _is_ready(host, port), "the web server and the workers")
        connection.close()
        if demo:
            greeting.publish_demo(home)
        print(f"\nHCP is ready at {settings.HCP_URL}\n\n{logins}\n", flush=True)
        if not disk.has_room():
            print(f"The disk is nearly full: {disk.FULL}.", flush=True)
        print(f"Data and logs are in {home.root}. Ctrl-C stops HCP.", flush=True)
        while True:
            time.sleep(0.5)
            for name in supervisor.restart_ended():
                print(f"{name} stopped and was started again; see {supervisor.log_of(name)}.", flush=True)


def prepare_models() -> None:
    # In a process of its own, so that the memory for converting a model is given back.
    if subprocess.run([sys.executable, "-m", "hcp_site.embedded.prepare_models"], check=False).returncode:
        sys.exit(1)


def connect() -> None:
    try:
        connection.ensure_connection()
        heartbeat.forget_workers()
    except OperationalError as error:
        raise StartError(f"Cannot reach the database in DATABASE_URL: {' '.join(str(error).split())}") from None
    except RedisError as error:
        raise StartError(f"Cannot reach the Redis in REDIS_URL: {error}") from None


def migrate() -> None:
    executor = MigrationExecutor(connection)
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        print("Updating the database", file=sys.stderr, flush=True)
        call_command("migrate", verbosity=0, skip_checks=True)


def _is_ready(host: str, port: int) -> bool:
    health = application.health(host, port)
    if (models := health["checks"].get("models", heartbeat.OK)) not in (heartbeat.OK, heartbeat.ABSENT):
        raise StartError(models)
    # Reviewers can work while the disk is nearly full, so that alone does not stop a start.
    states = [state for name, state in health["checks"].items() if name != "disk"]
    return bool(states) and all(state == heartbeat.OK for state in states)
