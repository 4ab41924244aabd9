import pytest

from tests.support.jira import LoopbackJira


@pytest.fixture
def jira(request, monkeypatch):
    monkeypatch.setenv("HCP_PRIVATE_NETWORKS", "127.0.0.1")
    with LoopbackJira(cloud=getattr(request, "param", "cloud") == "cloud") as server:
        yield server
    assert server.violations == []
