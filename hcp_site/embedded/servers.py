"""The embedded PostgreSQL and Redis. They listen only on sockets that other users cannot reach."""

import os
import pwd
import shutil
import signal
import subprocess
from pathlib import Path

import psycopg
import redis

from hcp_site.embedded import packages
from hcp_site.embedded.database_user import database_user, let_reach
from hcp_site.embedded.errors import StartError
from hcp_site.embedded.supervisor import Service, Supervisor, as_user
from hcp_site.home import Home

POSTGRES_SETTINGS = {
    "listen_addresses": "",
    "max_connections": "200",
    "shared_buffers": "256MB",
    "work_mem": "16MB",
    "maintenance_work_mem": "256MB",
    "random_page_cost": "1.1",
    "jit": "off",
    # A failed statement would put documents' text in the log.
    "log_min_error_statement": "panic",
    "log_error_verbosity": "terse",
}


def start_servers(supervisor: Supervisor) -> None:
    """Start whichever of the two the operator has not brought."""
    if not os.environ.get("DATABASE_URL"):
        start_postgres(supervisor)
    if not os.environ.get("REDIS_URL"):
        start_redis(supervisor)


def start_postgres(supervisor: Supervisor) -> None:
    home = supervisor.home
    programs = packages.install(home, "servers", packages.SERVERS)
    user = database_user()
    _private_folder(home.sockets, None)
    if user:
        let_reach(user, home.root)
        let_reach(user, home.sockets)
    sockets = _private_folder(home.postgres_sockets, user)
    data = home.root / "postgres"
    if not data.exists():
        _create_cluster(programs, data, user)
    options = [f"--{name}={value}" for name, value in POSTGRES_SETTINGS.items()]
    command: list[str | Path] = [programs / "postgres", "-D", data, "-k", sockets, "-p", "5432", *options]
    # The supervisor holds the home's lock and has stopped any earlier server, so these can only be stale.
    for stale in (data / "postmaster.pid", sockets / ".s.PGSQL.5432.lock"):
        stale.unlink(missing_ok=True)
    supervisor.start(Service("postgres", command, user=user, stop_signal=signal.SIGINT, is_server=True))
    supervisor.wait_until(lambda: _has_database(home), "PostgreSQL")


def start_redis(supervisor: Supervisor) -> None:
    home = supervisor.home
    programs = packages.install(home, "servers", packages.SERVERS)
    _private_folder(home.sockets, None)
    # Redis only wakes workers, so it keeps nothing on disk.
    options = ["--port", "0", "--unixsocket", str(home.redis_socket), "--unixsocketperm", "600", "--save", ""]
    supervisor.start(Service("redis", [programs / "redis-server", *options], {"LC_ALL": "C"}, is_server=True))
    supervisor.wait_until(lambda: _answers_ping(home), "Redis")


def _private_folder(path: Path, owner: pwd.struct_passwd | None) -> Path:
    if not path.exists():
        path.mkdir(mode=0o700)
        if owner:
            os.chown(path, owner.pw_uid, owner.pw_gid)
    if path.lstat().st_uid != (owner.pw_uid if owner else os.geteuid()):
        raise StartError(f"{path} belongs to another user; remove it and start again.")
    return path


def _create_cluster(programs: Path, data: Path, user: pwd.struct_passwd | None) -> None:
    # Made under another name first, so that an interrupted start leaves no half-made cluster.
    partial = data.with_suffix(".partial")
    shutil.rmtree(partial, ignore_errors=True)
    _private_folder(partial, user)
    locale = ["--encoding=UTF8", "--locale=C", "--locale-provider=builtin", "--builtin-locale=C.UTF-8"]
    command = [str(programs / "initdb"), "-D", str(partial), "--username=hcp", "--auth=trust", *locale]
    result = subprocess.run(command, capture_output=True, text=True, check=False, **as_user(user))
    if result.returncode:
        raise StartError(f"PostgreSQL could not make its data folder: {' '.join(result.stderr.split())}")
    partial.rename(data)


def _has_database(home: Home) -> bool:
    try:
        with psycopg.connect(home.database_url, dbname="postgres", autocommit=True) as connection:
            if not connection.execute("SELECT 1 FROM pg_database WHERE datname = 'hcp'").fetchone():
                connection.execute("CREATE DATABASE hcp")
    except psycopg.OperationalError:
        return False
    return True


def _answers_ping(home: Home) -> bool:
    try:
        with redis.Redis.from_url(home.redis_url) as client:
            return bool(client.ping())
    except redis.RedisError:
        return False
