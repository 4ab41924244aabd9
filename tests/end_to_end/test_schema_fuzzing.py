import subprocess
import sys
from pathlib import Path


def test_no_request_that_the_schema_suggests_gives_a_server_error(stack, tmp_path):
    """Half of the requests name the demo's own rows, so that they get past the look-ups."""
    run = stack.api.get("runs/").json()["results"][0]["id"]
    document = stack.api.get("documents/").json()["results"][-1]["id"]
    (tmp_path / "hooks.py").write_text(
        f"""
import random, schemathesis
chance = random.Random(1)
KNOWN = {{"snapshot": {stack.demo["snapshot"]!r}, "run": {run!r}, "document": {document!r}, "template": "loan"}}

@schemathesis.hook
def before_call(context, case, kwargs):
    if chance.random() < 0.5:
        if isinstance(case.body, dict):
            case.body.update({{name: KNOWN[name] for name in KNOWN.keys() & case.body.keys()}})
        if (kind := case.path.split("/")[3][:-1]) in KNOWN and "id" in case.path_parameters:
            case.path_parameters["id"] = KNOWN[kind]
"""
    )
    command = [Path(sys.executable).with_name("schemathesis"), "run", f"{stack.url}/api/v1/schema/?format=json"]
    command += ["--checks=not_a_server_error,response_schema_conformance", "--phases=coverage,fuzzing"]
    command += ["--max-examples=15", "--seed=1", "--request-timeout=150", "--suppress-health-check=all"]
    command += ["--header", f"Authorization: Bearer {stack.demo['api_key']}"]
    environment = stack.environment | {"SCHEMATHESIS_HOOKS": "hooks", "PYTHONPATH": str(tmp_path)}
    result = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout[-6000:] + result.stderr
