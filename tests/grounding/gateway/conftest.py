import json
import threading

import pytest
from django.db import connection

from tests.support.cast import RIGHT, work
from tests.support.llm import Completion
from tests.support.web_server import web_server


@pytest.fixture
def url(live_server, snapshot):
    """A live server's address, with a thread that does the workers' jobs."""
    done = threading.Event()

    def keep_working():
        while not done.wait(0.05):
            work()
        connection.close()

    worker = threading.Thread(target=keep_working)
    worker.start()
    yield live_server.url
    done.set()
    worker.join()


@pytest.fixture
def llm(monkeypatch):
    """A chat model that replies with `llm.says`, or what that returns, and keeps each request in `llm.asked`."""

    def complete(body):
        server.asked.append(json.loads(body))
        said = server.says() if callable(server.says) else server.says
        return said if isinstance(said, tuple) else json.dumps(Completion(said).body())

    with web_server() as server:
        server.says, server.asked = RIGHT, []
        models = {"data": [{"id": "chatty", "owned_by": "vllm", "max_model_len": 16_384}]}
        server.pages |= {"/v1/models": json.dumps(models), "/v1/chat/completions": complete}
        monkeypatch.setenv("HCP_LLM_URL", server.url)
        monkeypatch.setenv("HCP_PROVER_URL", "off")
        yield server
