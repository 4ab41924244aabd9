import os
import signal
import stat
import subprocess

import httpx
import psutil
import pytest

from tests.end_to_end.test_main_path import RIGHT


def runs(stack):
    return {run["id"]: run["status"] for run in stack.api.get("runs/").json()["results"]}


def alive(processes):
    return [p for p in processes if p.is_running() and p.status() != psutil.STATUS_ZOMBIE]


def test_it_listens_on_loopback_alone_and_keeps_its_secrets_private(stack):
    listening = {c.laddr for p in stack.processes() for c in p.net_connections() if c.status == "LISTEN"}
    assert listening == {("127.0.0.1", stack.port)}
    for name in ("demo.json", "secret-key"):
        assert stat.S_IMODE((stack.home / name).stat().st_mode) == 0o600
    assert stack.run("doctor").returncode == 0


@pytest.mark.skipif(os.geteuid() != 0, reason="Only root can act as another user")
def test_another_local_user_can_reach_neither_server(stack):
    sockets = {c.laddr for p in stack.processes() for c in p.net_connections("unix") if c.laddr}
    assert len(sockets) == 2
    for path in sockets:
        assert subprocess.run(["test", "-w", path], user="nobody", extra_groups=[]).returncode == 1


def test_a_second_start_and_a_taken_port_each_get_one_sentence(stack, from_wheel, tmp_path):
    again = stack.run("up")
    taken = from_wheel(tmp_path / "other").run("up", "--port", stack.port)
    assert (again.returncode, taken.returncode) == (1, 1)
    assert again.stderr.startswith("HCP is already running")
    assert taken.stderr == f"Port {stack.port} is already in use on 127.0.0.1; choose another with --port.\n"


def test_a_model_that_cannot_load_gets_one_sentence(from_wheel, tmp_path):
    broken = from_wheel(tmp_path / "other", HCP_ENTAILMENT_MODEL=str(tmp_path / "missing"))
    result = broken.run("up", "--port", broken.port)
    assert result.returncode == 1
    assert result.stderr.count("\n") == 1
    assert "cannot be loaded" in result.stderr


def test_a_killed_worker_is_replaced(stack):
    stack.service("--queues=models").kill()
    assert stack.post("verifications/", snapshot=stack.demo["snapshot"], answer=RIGHT)["status"] == "released"


def test_work_goes_on_when_a_workers_child_dies_after_redis_has(stack):
    stack.service("redis-server").kill()
    assert stack.post("verifications/", snapshot=stack.demo["snapshot"], answer=RIGHT)["status"] == "released"
    for child in stack.service("--queues=models").children():
        child.kill()
    assert stack.post("verifications/", snapshot=stack.demo["snapshot"], answer=RIGHT)["status"] == "released"


def test_a_start_after_kill_9_recovers_everything(stack):
    before, orphans = runs(stack), stack.processes()
    stack.service("postgres").kill()
    stack.process.send_signal(signal.SIGKILL)
    stack.process.wait()
    stack.start()
    assert alive(orphans) == []
    assert runs(stack) == before


def test_ctrl_c_stops_every_process_and_a_backup_restores_whole(stack, from_wheel, tmp_path):
    before, processes, credentials = runs(stack), stack.processes(), stack.demo
    stack.stop()
    try:
        assert (stack.process.returncode, alive(processes)) == (0, [])
        assert stack.run("backup", tmp_path / "backup.tar").returncode == 0
        assert "already has data" in stack.run("restore", tmp_path / "backup.tar").stderr

        copy = from_wheel(tmp_path / "restored")
        assert copy.run("restore", tmp_path / "backup.tar").returncode == 0
        assert copy.run("audit").returncode == 0
        with copy:
            assert (runs(copy), copy.demo["api_key"]) == (before, credentials["api_key"])
            assert copy.post("verifications/", snapshot=copy.demo["snapshot"], answer=RIGHT)["status"] == "released"
    finally:
        stack.start()
    assert runs(stack) == before


def test_without_the_demo_it_sets_up_the_first_admin(from_wheel, tmp_path, new_page):
    fresh = from_wheel(tmp_path / "家 with a space")
    fresh.start("--host", "127.0.0.1")
    try:
        page = new_page(base_url=fresh.url)
        page.goto("/")
        page.locator("[name=login]").fill("admin")
        page.locator("[name=password]").fill(fresh.output.read_text().split("with the password ")[1].split()[0])
        page.keyboard.press("Enter")
        page.get_by_role("link", name="Add a source").wait_for()
        assert httpx.get(f"{fresh.url}/healthz", trust_env=False).json()["ready"]
    finally:
        fresh.stop()
