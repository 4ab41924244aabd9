"""A real llama-server, with a model so small that it invents freely."""

import httpx
import pytest
from django.core.management import call_command
from filelock import FileLock
from platformdirs import user_cache_path

from grounding.generation.models import Exchange
from grounding.models import Run
from hcp_site.embedded.errors import StartError
from hcp_site.embedded.llama import choose_files, find_weights, start_llama
from hcp_site.embedded.supervisor import Supervisor
from hcp_site.home import Home

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
NOTE = """Loan Agreement
1. The Lender lends the Borrower USD 250,000.
2. The term of the loan is 18 months.
"""


@pytest.fixture(scope="module")
def llama():
    # Kept between test runs, so that llama.cpp is installed once.
    home = Home(user_cache_path("hcp") / "test-llama")
    home.create()
    with FileLock(home.root / "turn"), Supervisor(home) as supervisor, pytest.MonkeyPatch.context() as patch:
        # Its threads wait for each other by spinning, which all but stops it on a busy machine.
        patch.setenv("LLAMA_ARG_THREADS", "1")
        yield start_llama(supervisor, MODEL)


@pytest.fixture
def llm(llama, monkeypatch):
    settings = {"HCP_LLM_SAMPLES": "1", "HCP_LLM_MAX_TOKENS": "400", "HCP_PROVER_URL": "off"}
    for name, value in (llama | settings).items():
        monkeypatch.setenv(name, value)


def test_the_server_answers_only_to_its_key(llama, db):
    assert httpx.post(f"{llama['HCP_LLM_URL']}/chat/completions", json={}, trust_env=False).status_code == 401


def test_it_fails_the_provers_exam(llm, monkeypatch):
    monkeypatch.delenv("HCP_PROVER_URL")
    monkeypatch.setenv("HCP_PROVER_MAX_TOKENS", "400")
    monkeypatch.setenv("HCP_PROVER_TIMEOUT", "600")
    with pytest.raises(SystemExit, match="1"):
        call_command("admit")


def test_whatever_the_model_writes_only_the_documents_own_values_are_released(llm, firm, extract, template_of):
    run = extract(firm.api.seal(note=NOTE), template_of("principal", "term", "interest_rate"))
    assert run["status"] == "pending_review"
    assert run["generation"]["warnings"] == []
    assert run["generation"]["counts"]["completion_tokens"] > 20
    assert Exchange.objects.first().replies[0]["content"].lstrip().startswith("{")
    allowed = {"principal": (None, "USD 250,000"), "term": (None, "18 months"), "interest_rate": (None,)}
    assert all(run["fields"][name]["value"] in values for name, values in allowed.items())
    assert all(field["value"] in NOTE for field in Run.objects.get().draft["fields"])


def test_an_answer_to_what_the_document_never_says_is_not_released(llm, firm, ask):
    run = ask(firm.api.seal(note=NOTE), "What is the interest rate of the loan?")
    assert (run["status"], run["answer"]) == ("pending_review", None)
    assert run["generation"]["model"] == "SmolLM2-135M-Instruct"


@pytest.mark.parametrize(
    ("published", "wanted", "chosen"),
    [
        (["m-f16.gguf"], None, ["m-f16.gguf"]),
        (["m-Q8_0.gguf", "m-q4_k_m.gguf"], None, ["m-q4_k_m.gguf"]),
        (["m-bf16.gguf", "m-f16.gguf"], "F16", ["m-f16.gguf"]),
        (["m-Q8_0-00001-of-00002.gguf", "m-Q8_0-00002-of-00002.gguf"], "Q8_0", None),
    ],
)
def test_a_hub_models_files_are_chosen_by_quantisation(published, wanted, chosen):
    assert choose_files(published, wanted) == (chosen or published)


def test_a_file_that_is_missing_or_not_gguf_gets_one_sentence(tmp_path):
    (tmp_path / "notes.gguf").write_text("hello")
    with pytest.raises(StartError, match="is not a GGUF file"):
        find_weights(str(tmp_path / "notes.gguf"))
    with pytest.raises(StartError, match="neither a GGUF file nor a hub name"):
        find_weights("models/absent.gguf")
