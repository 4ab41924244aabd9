import pytest

from grounding.proving import standalone
from hcp_site.home import Home
from tests.support.llm import KEY, LoopbackLlm


@pytest.fixture
def llm(monkeypatch, settings, tmp_path):
    """A prover that has not taken the exam."""
    settings.HCP_HOME = Home(tmp_path / "home")
    standalone._prover.cache_clear()
    with LoopbackLlm() as server:
        monkeypatch.setenv("HCP_PROVER_URL", server.url)
        monkeypatch.setenv("HCP_PROVER_KEY", KEY)
        monkeypatch.setenv("HCP_PROVER_RETRIES", "0")
        yield server
