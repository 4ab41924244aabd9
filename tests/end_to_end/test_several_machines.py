"""The commands of the Compose file, each with a folder of its own, sharing only PostgreSQL, Redis and S3."""

import contextlib
import os
import signal
import subprocess
import time

import httpx
import psycopg
import pytest

from tests.support.cast import LOAN, RIGHT

MAKE_KEY = """
from ingestion.sources.whitelist import add_source, allow_pushes
source = add_source(Project.objects.get(), "Archive", actor=None)
print(allow_pushes(source, ["127.0.0.1"], actor=None, scopes=["verify", "ingest", "seal"]))
"""


@pytest.fixture
def shared(servers, s3_server):
    with psycopg.connect(servers.home.database_url, autocommit=True) as connection:
        connection.execute("CREATE DATABASE shared")
    return {
        "DATABASE_URL": servers.home.database_url.replace("/hcp?", "/shared?"),
        "REDIS_URL": servers.home.redis_url,
        "HCP_SECRET_KEY": "shared-" * 8,
        "HCP_S3_BUCKET": "hcp",
    }


@contextlib.contextmanager
def serving(machine, service):
    command = [*machine.program, "serve", service, "--port", str(machine.port)]
    with subprocess.Popen(command, env=machine.environment, cwd=machine.home.parent, process_group=0) as process:
        try:
            yield
        finally:
            os.killpg(process.pid, signal.SIGKILL)


def test_workers_that_share_no_folder_read_and_verify(from_wheel, shared, tmp_path):
    setup, web, reader, first, second = (from_wheel(tmp_path / name, **shared) for name in "abcde")
    assert "Sign in as admin" in setup.run("setup").stdout
    key = setup.run("shell", "--verbosity=0", "--command", MAKE_KEY).stdout.strip()
    headers = {"Authorization": f"Bearer {key}", "Prefer": "wait=120"}
    web.api = httpx.Client(base_url=f"{web.url}/api/v1/", headers=headers, timeout=150, trust_env=False)

    with serving(web, "web"), serving(reader, "reading"):
        for _ in range(600):
            with contextlib.suppress(httpx.ConnectError):
                web.api.get("runs/")
                break
            time.sleep(0.1)
        snapshot = web.seal([web.upload("loan.txt", LOAN.encode())["id"]])
        for machine in (first, second):
            with serving(machine, "models"):
                assert web.post("verifications/", snapshot=snapshot, answer=RIGHT)["status"] == "released"

    assert list(tmp_path.glob("?/files")) == []
    assert second.run("audit").returncode == 0
