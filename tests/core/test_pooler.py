"""HCP behind a real PgBouncer in transaction mode, which here also wipes a session after every transaction."""

import os
import shutil
import subprocess
import threading

import numpy as np
import psycopg
import pytest
from django.core.management import call_command
from django.db import connection

from compliance.purge import purge_document
from grounding.models import Run
from hcp_site.embedded.database_user import database_user
from hcp_site.embedded.supervisor import as_user
from ingestion.index.vectors import nearest
from tests.support.cast import LOAN, RIGHT, WRONG, work
from tests.support.desk import release

PORT = 6432
CONFIGURATION = """
[databases]
* = host={sockets} user=hcp
[pgbouncer]
unix_socket_dir = {sockets}
listen_port = {port}
auth_type = any
pool_mode = transaction
server_round_robin = 1
server_reset_query = {reset}
server_reset_query_always = 1
"""

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def pooler(servers, request):
    program = shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")
    if not program:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("PgBouncer is not installed")
    sockets, direct = servers.home.postgres_sockets, connection.settings_dict["PORT"]
    reset = getattr(request, "param", "DISCARD ALL")
    (sockets / "pgbouncer.ini").write_text(CONFIGURATION.format(sockets=sockets, port=PORT, reset=reset))
    with subprocess.Popen([program, "--quiet", sockets / "pgbouncer.ini"], **as_user(database_user())) as server:
        try:
            servers.wait_until((sockets / f".s.PGSQL.{PORT}").exists, "PgBouncer", 30)
            connection.close()
            connection.settings_dict["PORT"] = PORT
            yield
        finally:
            connection.close()
            connection.settings_dict["PORT"] = direct
            server.kill()
            (sockets / f".s.PGSQL.{PORT}").unlink(missing_ok=True)


def test_the_pooler_really_forgets_a_session(pooler):
    connection.cursor().execute("DECLARE kept CURSOR WITH HOLD FOR SELECT 1")
    with pytest.raises(psycopg.errors.InvalidCursorName):
        connection.connection.execute("FETCH kept")


def test_the_whole_path_from_upload_to_purge_and_audit(pooler, firm):
    snapshot = firm.api.seal(loan=LOAN)
    assert firm.api.verify(snapshot, RIGHT)["status"] == "released"
    assert release(firm, firm.api.verify(snapshot, WRONG), RIGHT)["answer"] == RIGHT
    assert len(list(Run.objects.iterator(1))) == 2
    document = firm.project.documents.get()
    assert firm.login("admin").get(firm.url("impact"), {"document": document.pk}).status_code == 200
    purge_document(document, actor=firm.users["admin"])
    work()
    call_command("audit")


def test_a_request_that_waits_gets_its_verdict(pooler, firm, snapshot):
    def work_later():
        work()
        connection.close()

    run = firm.api.post("verifications/", {"snapshot": snapshot, "answer": RIGHT}).json()
    worker = threading.Timer(0.3, work_later)
    worker.start()
    reply = firm.api.client.get(f"/api/v1/runs/{run['id']}/", headers={"Prefer": "wait=120"}).json()
    worker.join()
    assert reply["status"] == "released"


@pytest.mark.parametrize("pooler", [""], indirect=True)
def test_a_search_leaves_no_setting_behind_for_the_next_client(pooler):
    nearest([1], np.ones(384, np.float32), 1, many=True)
    assert connection.connection.execute("SHOW hnsw.iterative_scan").fetchone() == ("off",)
