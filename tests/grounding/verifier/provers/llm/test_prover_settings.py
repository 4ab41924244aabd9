import pytest

from grounding.verifier.provers.llm.prover import prover_settings, reviews_all

GENERATOR = {"HCP_LLM_URL": "http://gpu:8000", "HCP_LLM_MODEL": "writer", "HCP_LLM_KEY": "secret"}
JUDGE = {"HCP_JUDGE_URL": "http://judge", "HCP_JUDGE_MODEL": "old", "HCP_JUDGE_API_KEY": "its own"}


@pytest.mark.parametrize(
    ("environment", "expected", "reviews"),
    [
        ({}, None, False),
        (GENERATOR, ("http://gpu:8000", "writer", "secret"), False),
        (GENERATOR | {"HCP_PROVER_URL": "off"}, None, False),
        (GENERATOR | {"HCP_PROVER_MODEL": "reader"}, ("http://gpu:8000", "reader", "secret"), False),
        (GENERATOR | {"HCP_PROVER_URL": "http://gpu:9000"}, ("http://gpu:9000", "writer", "secret"), False),
        (GENERATOR | {"HCP_PROVER_URL": "http://elsewhere"}, ("http://elsewhere", "writer", ""), False),
        (GENERATOR | {"HCP_PROVER_REVIEWS_ALL": "true"}, ("http://gpu:8000", "writer", "secret"), True),
        (GENERATOR | JUDGE, ("http://judge", "old", "its own"), True),
    ],
)
def test_the_prover_defaults_to_the_generator(monkeypatch, environment, expected, reviews):
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    settings = prover_settings()
    assert (settings and (settings.url, settings.model, settings.key)) == expected
    assert reviews_all() is reviews
