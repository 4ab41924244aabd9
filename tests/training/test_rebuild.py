import json
import shutil
from itertools import islice

import numpy as np
import pytest
from safetensors.numpy import load_file

from grounding.verifier.provers.builtin.scoring import ScoreRequest
from grounding.verifier.provers.builtin.scoring.confidence import Weights, combine, fitted_weights
from grounding.verifier.provers.builtin.scoring.fitting import ASSURANCES, KINDS, fit_weights
from inference.entailment import DEFAULT_MODEL
from inference.entailment.adapted import ADAPTER, converted
from inference.hub import locate
from training import __main__ as rebuild
from training import adapter
from training.casebook import is_held_out
from training.examples import Example
from training.weights import SERVICE_PRIOR, Observation, fitted

DOCUMENT = """=== {name}
第一条 承租人应当按月支付租金。
第二条 出租人负责维修屋顶。
---
+ paraphrase | | 租金由承租人按月支付。
+ paraphrase | | 屋顶的维修由出租人负责。
- outside | | ⟦租赁期间不得饲养宠物，屋顶也不例外⟧。
- addition | | 出租人负责维修屋顶⟦和电梯⟧。
"""


def names(held_out):
    return (name for name in (f"lease-{number}" for number in range(99)) if is_held_out(name) == held_out)


def test_one_command_trains_on_some_documents_and_writes_an_adapter_and_weights(tmp_path, monkeypatch):
    [trained], [held_out] = islice(names(False), 1), islice(names(True), 1)
    (tmp_path / "cases.txt").write_text(
        DOCUMENT.format(name=trained) + DOCUMENT.format(name=held_out), encoding="utf-8"
    )
    monkeypatch.setattr(adapter, "BATCH", 2)
    seen, loss = set(), adapter._loss
    monkeypatch.setattr(adapter, "_loss", lambda *given: seen.add(given[1].document) or loss(*given))

    rebuild.main(["--steps", "2", "--cases", str(tmp_path), "--output", str(tmp_path / "out")])

    built = tmp_path / "out" / ADAPTER.name
    shutil.rmtree(converted(locate(DEFAULT_MODEL), built).parent)
    tensors = load_file(built)
    assert seen == {trained}
    assert {name: each.shape for name, each in tensors.items()} == {
        name: each.shape for name, each in load_file(ADAPTER).items()
    }
    assert all(np.any(each) and np.isfinite(each).all() for each in tensors.values())
    assert "support" in Weights(**json.loads((tmp_path / "out" / "weights.json").read_text()), version="").entailed


def test_the_fit_recovers_true_chances():
    random = np.random.default_rng(0)

    def observation():
        support, suspect, overlap = random.normal(0, 3), random.integers(2), random.random()
        is_right = random.random() < combine({"a": 0.8, "b": -2}, {"a": support, "b": suspect})
        example = Example(ScoreRequest("", ""), is_right, "paraphrase" if is_right else "outside", "lease")
        values = {"support": support, "doubt": 0, "suspect": suspect, "overlap": overlap, "similarity": 0.5}
        return Observation(example, {"bias": 1, **values})

    weights = fitted([observation() for _ in range(4000)])["entailed"]
    weights["bias"] -= SERVICE_PRIOR

    for suspect, chance in ((0, 0.83), (1, 0.40)):
        values = {"bias": 1, "support": 2, "suspect": suspect, "overlap": 0.5, "similarity": 0.5}
        assert combine(weights, values) == pytest.approx(chance, abs=0.05)


def test_a_doubt_never_raises_a_confidence_even_where_the_cases_suggest_it():
    claims = [({"bias": 1, "suspect_party": is_right}, is_right) for is_right in [True, False] * 50]

    assert fit_weights(claims, {})["suspect_party"] == 0


def test_every_shipped_weight_has_a_sign_that_makes_sense():
    weights = fitted_weights().entailed

    assert {name for name, weight in weights.items() if weight > 0} <= ASSURANCES | KINDS
    assert not {name for name, weight in weights.items() if weight < 0} & ASSURANCES
