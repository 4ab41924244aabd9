"""What commit 627fe83 stored opens whole under today's code. make_home.py says what is in it."""

import json
import re
import time
from html import unescape
from pathlib import Path

import httpx
import psycopg
import pytest

from benchmarks.stack import Stack
from core.jobs import job_models
from hcp_site.home import Home
from tests.support.cast import PASSWORD

FOLDER = Path(__file__).with_name("627fe83")
FACTS = json.loads((FOLDER / "facts.json").read_text(encoding="utf-8"))
# Replies may gain fields, and these may not change.
KEPT = ("id", "status", "name", "sha256", "question", "answer", "released_by", "snapshot", "reason_code", "created_at")
MOST_PAGES = 150


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    stack = Stack(tmp_path_factory.mktemp("upgrade") / "home")
    restored = stack.run("restore", FOLDER / "backup.tar")
    assert restored.returncode == 0, restored.stderr
    stack.start("--host", "127.0.0.1")
    headers = {"Authorization": f"Bearer {FACTS['api_key']}", "Prefer": "wait=120"}
    stack.api = httpx.Client(base_url=f"{stack.url}/api/v1/", headers=headers, timeout=150, trust_env=False)
    yield stack
    stack.stop()


def select(stack, query):
    with psycopg.connect(Home(stack.home).database_url) as connection:
        return connection.execute(f"SELECT {query}").fetchone()[0]


def count(stack, rows):
    return select(stack, f"count(*) FROM {rows}")


def signed_in(stack, username):
    browser = httpx.Client(base_url=stack.url, timeout=60, trust_env=False, follow_redirects=True)
    form = {"login": username, "password": PASSWORD}
    assert "/p/firm/" in submit(browser, "/accounts/login/", form).url.path
    return browser


def submit(browser, url, fields):
    browser.get(url)
    return browser.post(url, data=fields | {"csrfmiddlewaretoken": browser.cookies["csrftoken"]})


def test_no_row_is_lost(stack):
    # The search index is derived, and may be rebuilt.
    tables = {table: rows for table, rows in FACTS["rows"].items() if rows and not table.startswith("index_")}
    assert [table for table, rows in tables.items() if count(stack, table) < rows] == []


def test_the_api_gives_what_it_gave(stack):
    for path, before in FACTS["replies"].items():
        now = stack.api.get(path).raise_for_status().json()
        assert before.keys() <= now.keys(), path
        assert {name: now.get(name) for name in KEPT if name in before} == {
            name: before[name] for name in KEPT if name in before
        }, path


def test_the_queued_jobs_finish(stack):
    tables = [model._meta.db_table for model in job_models()]
    for _ in range(180):
        if not any(count(stack, f"{table} WHERE wake_at IS NOT NULL") for table in tables):
            break
        time.sleep(1)
    assert [table for table in tables if count(stack, f"{table} WHERE wake_at IS NOT NULL OR error IS NOT NULL")] == []
    queued = FACTS["queued"]
    runs = [stack.api.get(f"runs/{queued[name]}/").json()["status"] for name in ("right", "wrong")]
    assert runs == ["released", "pending_review"]
    assert "上海仲裁委员会" in select(stack, f"draft->>'answer' FROM grounding_run WHERE id = '{queued['question']}'")
    assert stack.api.get(f"documents/{queued['document']}/").json()["status"] == "ready"


def test_every_page_that_an_admin_can_reach_opens(stack):
    browser, pages, broken = signed_in(stack, "firm-admin"), ["/p/firm/"], {}
    for url in pages:
        response = browser.get(url)
        if not response.is_success:
            broken[url] = response.status_code
        elif "html" in response.headers["Content-Type"] and len(pages) < MOST_PAGES:
            for link in re.findall(r'href="(/p/firm/[^"#]*)', response.text):
                if link.partition("?")[0] not in {page.partition("?")[0] for page in pages}:
                    pages.append(unescape(link))
    assert broken == {}
    assert {f"/p/firm/{path}" for path in FACTS["replies"] if path.startswith("runs/")} <= {
        page.partition("?")[0] for page in pages
    }


def test_counsel_decides_an_open_task(stack):
    browser, url = signed_in(stack, "firm-counsel"), f"/p/firm/queue/{FACTS['open_task']}/"
    revision = select(stack, f"revision FROM review_task WHERE id = {FACTS['open_task']}")
    submit(browser, url, {"action": "reject", "reason_code": "R1", "revision": revision}).raise_for_status()
    assert stack.api.get(f"runs/{FACTS['held_run']}/").json()["status"] == "rejected"


def test_the_audit_passes_on_the_home_and_on_old_and_new_bundles(stack, tmp_path):
    [key] = FACTS["public_keys"]["keys"]
    signed = next(path for path, reply in FACTS["replies"].items() if reply.get("released_by") == "reviewer")
    (tmp_path / "new.zip").write_bytes(stack.api.get(f"{signed}bundle/").raise_for_status().content)
    for arguments in ([], [FOLDER / "bundle.zip", "--public-key", key], [tmp_path / "new.zip", "--public-key", key]):
        result = stack.run("audit", *arguments)
        assert result.returncode == 0, result.stdout + result.stderr
