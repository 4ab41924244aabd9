import pytest

from tests.support.cast import work
from tests.support.llm import LoopbackLlm


@pytest.fixture
def llm(monkeypatch):
    monkeypatch.setattr("inference.llm.transport.FIRST_PAUSE_SECONDS", 0.01)
    with LoopbackLlm() as server:
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        yield server


@pytest.fixture
def finished(firm):
    """Posts a request, lets the workers finish it, and returns the run."""

    def post(path, body):
        response = firm.api.post(path, body)
        assert response.status_code == 202, response.json()
        work()
        return firm.api.get(f"runs/{response.json()['id']}/").json()

    return post


@pytest.fixture
def ask(finished):
    return lambda snapshot, question, **body: finished("answers/", {"snapshot": snapshot, "question": question, **body})


@pytest.fixture
def documents_in(firm):
    from ingestion.models import Pin

    def ids(snapshot):
        pins = Pin.objects.filter(snapshot=snapshot).order_by("document__name")
        return [str(pin.document_id) for pin in pins]

    return ids


@pytest.fixture
def extract(finished, documents_in):
    """Extracts from a snapshot's first document. The run's `fields` come back keyed by name."""

    def run(snapshot, template="loan", **body):
        body |= {"snapshot": snapshot, "document": documents_in(snapshot)[0], "template": template}
        reply = finished("extractions/", body)
        return reply | {"fields": {field["name"]: field for field in reply["fields"]}}

    return run


@pytest.fixture
def template_of(firm):
    """Saves a template with only these fields of a shipped one, and returns its name."""
    from dataclasses import replace

    from grounding.generation.library import save_template, shipped_templates

    def save(*names, shipped="loan", **changes):
        whole = shipped_templates()[shipped]
        fields = tuple(replace(spec, **changes) for spec in whole.fields if spec.name in names)
        return save_template(firm.project, "some", replace(whole, fields=fields), actor=None).name

    return save
