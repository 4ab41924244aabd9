"""Runs the recipes of docs/gateway.md."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.cast import RIGHT

PAGE = Path(__file__).parents[3] / "docs/gateway.md"
RECIPES = re.findall(r"```python\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.S)


@pytest.mark.parametrize("recipe", RECIPES, ids=["openai", "langchain", "mcp"])
def test_a_recipe_prints_a_released_answer(recipe, url, firm, snapshot):
    environment = os.environ | {"HCP_URL": url, "HCP_KEY": firm.api.secret, "HCP_SNAPSHOT": snapshot}
    result = subprocess.run([sys.executable, "-c", recipe], env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert (RIGHT in result.stdout, "待法务确认" in result.stdout) == (True, False)
    assert firm.project.runs.get().status == "released"
