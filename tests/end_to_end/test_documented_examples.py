import json
import os
import re
import subprocess
import sys

from benchmarks.stack import CHECKOUT


def run_examples(stack, language, *program):
    blocks = re.findall(rf"```{language}\n(.*?)```", (CHECKOUT / "docs/api.md").read_text(), re.DOTALL)
    demo = {"HCP_URL": stack.url, "HCP_KEY": stack.demo["api_key"], "HCP_SNAPSHOT": stack.demo["snapshot"]}
    result = subprocess.run([*program, "\n".join(blocks)], env=os.environ | demo, capture_output=True, text=True)
    assert blocks
    assert result.returncode == 0, result.stderr
    return result.stdout


def test_the_shell_example_is_released(stack):
    assert json.loads(run_examples(stack, "sh", "sh", "-ec"))["status"] == "released"


def test_the_python_examples_hold_their_own_assertions(stack):
    assert "8万元" in run_examples(stack, "python", sys.executable, "-c")


def test_the_curl_line_that_the_demo_prints_is_held(stack):
    line = next(line for line in stack.output.read_text().splitlines() if line.strip().startswith("curl"))
    assert json.loads(subprocess.check_output(["sh", "-c", line]))["status"] == "pending_review"
