"""Runs the commands of docs/checking.md."""

import os
import re
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from django.db import connection

from tests.grounding.memos.samples import CONTRACT, LAW, MEMO, comments_in
from tests.ingestion.reading.builders import docx, paragraph
from tests.support.cast import work

ROOT = Path(__file__).parents[3]
COMMAND, API = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/checking.md").read_text(encoding="utf-8"), re.S)
WRONG = ["人民币24,000元", "第三条"]


@pytest.fixture
def shell(tmp_path):
    (tmp_path / "contracts").mkdir()
    for name, text in (("lease.txt", CONTRACT), ("law.txt", LAW)):
        (tmp_path / "contracts" / name).write_text(text, encoding="utf-8")
    (tmp_path / "memo.docx").write_bytes(docx(*map(paragraph, MEMO)))
    paths = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}", "PYTHONPATH": str(ROOT)}

    def run(script, **variables):
        environment = os.environ | paths | variables
        return subprocess.run(["sh", "-ec", script], cwd=tmp_path, env=environment, capture_output=True, text=True)

    return run


def test_the_command_writes_the_comments_and_prints_them(shell, tmp_path):
    result = shell(COMMAND)
    assert result.returncode == 1, result.stderr
    assert "批注 2 处" in result.stdout
    assert [words for words, _ in comments_in((tmp_path / "checked.docx").read_bytes())] == WRONG


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("memo.docx", "--source"),
        ("memo.docx --source contracts -o memo.docx", "overwrite"),
        ("missing.docx --source contracts", "missing.docx"),
    ],
)
def test_the_command_names_what_is_wrong_with_its_input(shell, arguments, cause):
    result = shell(f"hcp check {arguments}")
    assert (result.returncode, cause in result.stderr) == (2, True)


def test_with_no_memo_it_is_djangos_command(shell):
    assert "security" in shell("hcp check --deploy --list-tags").stdout


def test_the_api_recipe_gets_the_word_file(shell, tmp_path, live_server, firm, library):
    done = threading.Event()

    def keep_working():
        while not done.wait(0.1):
            work()
        connection.close()

    worker = threading.Thread(target=keep_working)
    worker.start()
    result = shell(API, HCP=live_server.url, KEY=firm.api.secret, SNAPSHOT=library)
    done.set()
    worker.join()
    assert result.returncode == 0, result.stderr
    assert [words for words, _ in comments_in((tmp_path / "checked.docx").read_bytes())] == WRONG
