import io
import json
import logging
import os
import subprocess
import sys

import polib
from django.conf import settings
from django.core.management import call_command

from hcp_site.operations.logs import JsonFormatter
from tests.support.cast import RIGHT, WRONG


def hcp(*arguments, python=(), **environment):
    command = [sys.executable, *python, "manage.py", *arguments]
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("DJANGO_")}
    return subprocess.run(command, env=inherited | environment, capture_output=True, text=True)


def test_every_model_has_its_migration(db):
    call_command("makemigrations", check=True, dry_run=True)


def test_the_openapi_schema_is_valid_and_complete(db):
    written = io.StringIO()
    call_command("spectacular", validate=True, fail_on_warn=True, format="openapi-json", stdout=written)
    assert "/api/v1/verifications/" in json.loads(written.getvalue())["paths"]


def test_the_deployment_check_is_clean_behind_tls():
    result = hcp(
        "check", "--deploy", "--fail-level=WARNING", HCP_URL="https://hcp.example", HCP_SECRET_KEY=os.urandom(32).hex()
    )
    assert result.returncode == 0, result.stderr


def test_help_and_read_load_no_model(tmp_path):
    (tmp_path / "loan.txt").write_text(RIGHT)
    for arguments in (["--help"], ["read", str(tmp_path / "loan.txt")]):
        result = hcp(*arguments, python=["-X", "importtime"])
        imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
        assert result.returncode == 0
        assert not imported & {"torch", "onnxruntime", "transformers"}


def test_chinese_is_printed_in_any_locale(tmp_path):
    (tmp_path / "loan.txt").write_text(RIGHT)
    assert RIGHT in hcp("read", str(tmp_path / "loan.txt"), PYTHONIOENCODING="ascii").stdout


def test_a_command_with_no_installation_says_so(tmp_path):
    result = hcp("audit", HCP_HOME=str(tmp_path / "nowhere"))
    assert result.stderr.startswith("There is no HCP installation")


def test_the_chinese_catalogue_is_complete_and_compiled(tmp_path):
    folder = settings.ASSETS / "locale/zh_Hans/LC_MESSAGES"
    catalogue = polib.pofile(folder / "django.po")
    assert catalogue.percent_translated() == 100
    compiled = polib.mofile(folder / "django.mo")
    assert _translations(compiled) == _translations(catalogue)


def _translations(catalogue):
    return {(entry.msgctxt, entry.msgid): (entry.msgstr, entry.msgstr_plural) for entry in catalogue}


def test_health_names_the_workers_that_are_missing(db, client):
    response = client.get("/healthz")
    assert response.status_code == 503
    assert (response.json()["checks"]["database"], response.json()["checks"]["models"]) == (
        "ok",
        "no worker is running",
    )


def test_metrics_need_their_token_and_count_the_queue(firm, snapshot, client, settings):
    firm.api.verify(snapshot, WRONG)
    firm.api.post("verifications/", {"snapshot": snapshot, "answer": RIGHT})
    assert client.get("/metrics", headers={"Authorization": "Bearer "}).status_code == 404
    settings.HCP_METRICS_TOKEN = "scrape"
    lines = client.get("/metrics", headers={"Authorization": "Bearer scrape"}).text.splitlines()
    assert 'hcp_review_tasks_open{level="2"} 1.0' in lines
    assert 'hcp_jobs_waiting{job="grounding.run",queue="models"} 1.0' in lines
    assert any(line.startswith('hcp_verification_seconds{quantile="0.95"}') for line in lines)


def test_a_logged_error_gives_its_place_but_no_text_or_link():
    try:
        raise ValueError(RIGHT)
    except ValueError as error:
        arguments = (error, "/accounts/password/reset/key/1-secret/")
        record = logging.LogRecord("hcp", logging.ERROR, "", 0, "%r at %s", arguments, sys.exc_info())
    entry = json.loads(JsonFormatter().format(record))
    assert (entry["exception"], entry["message"]) == ("ValueError", "… at /accounts/password/reset/key/…")
    assert "test_site.py" in entry["stack"][0]
