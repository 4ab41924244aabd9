"""The published model, its PyTorch form and its 8-bit form must agree."""

import numpy as np
import pytest
import torch
from safetensors.numpy import load_file
from transformers import AutoModelForSequenceClassification

from grounding.verifier.provers.builtin.scoring import ScoreRequest
from inference.entailment import DEFAULT_MODEL, deberta
from inference.entailment.adapted import ADAPTER, converted
from inference.entailment.network import Network
from inference.entailment.pairs import lay_out
from inference.entailment.quantised import QuantisedNetwork
from inference.hub import locate
from inference.runtime import WordTable, read_tokenizer

REQUESTS = [
    ScoreRequest("承运人不负责。", "货物因不可抗力毁损的，承运人不承担赔偿责任。", "不可抗力造成货损，谁负责？"),
    ScoreRequest("租金按年支付。", "乙方应于每月5日前支付当月租金。", "租金怎么付？"),
    ScoreRequest("转租要房东同意。", "未经出租人书面同意，承租人不得转租。", "能转租吗？"),
    ScoreRequest("运费由买方承担。", "卖方负责送货，运费由卖方承担。"),
    ScoreRequest("质保期是一年。", "质保期为验收合格之日起一年。"),
    ScoreRequest("The Buyer may inspect the goods.", "The Buyer is entitled to inspect the goods on delivery."),
    ScoreRequest("The Tenant repairs the roof.", "The Landlord shall keep the roof in repair."),
    # Long enough to reach the logarithmic position buckets.
    ScoreRequest("The Agent is paid weekly.", "The Principal shall pay the Agent its commission each quarter. " * 12),
]


@pytest.fixture(scope="module")
def folder():
    return locate(DEFAULT_MODEL)


@pytest.fixture(scope="module")
def base(folder):
    return deberta.read_base(folder)


@pytest.fixture(scope="module")
def pairs(folder):
    tokenizer = read_tokenizer(folder)
    return [pair for request in REQUESTS for pair in lay_out(request, tokenizer)]


def test_with_the_published_head_the_pytorch_form_is_the_published_model(folder, base, pairs, monkeypatch):
    monkeypatch.setattr(deberta, "NARROW_LAYER", deberta.LAYERS - 1)
    weights = base | {"head.weight": base["classifier.weight"], "head.bias": base["classifier.bias"]}
    published = AutoModelForSequenceClassification.from_pretrained(folder, dtype=torch.float32)

    for pair, logits in zip(pairs, Network(weights, WordTable(folder, deberta.PREFIX)).run(pairs), strict=True):
        np.testing.assert_allclose(logits[0], published(torch.tensor([pair.ids])).logits[0].detach(), atol=1e-3)


def test_eight_bits_stay_close_to_full_precision(folder, base, pairs):
    words = WordTable(folder, deberta.PREFIX)
    exact = Network(deberta.merge(base, load_file(ADAPTER)), words).run(pairs)

    rounded = QuantisedNetwork(converted(folder), words).run(pairs)

    drifts = [np.abs(coarse - fine).mean() for coarse, fine in zip(rounded, exact, strict=True)]
    assert np.mean(drifts) < 0.6
    # A pair that the model is unsure of moves furthest. Logits are about 6 in size.
    assert max(drifts) < 2.5


def test_the_adapter_is_under_ten_megabytes():
    assert ADAPTER.stat().st_size < 10_000_000
