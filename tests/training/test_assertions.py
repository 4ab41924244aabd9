import json

from grounding.verifier.answer.classifier import Model
from training.assertions.__main__ import main
from training.assertions.examples import sentences

CASES = """=== lease
第一条 租期三年。
---
* lookup | 租多久？ | 租期⟦三年→五年⟧。⟪建议记下到期日。⟫
"""


def test_a_whole_answer_gives_its_advice_and_both_versions_of_its_assertion(tmp_path):
    (tmp_path / "whole.txt").write_text(CASES, encoding="utf-8")

    found = {each.text: each.asserts for each in sentences(tmp_path) if each.group == "lease"}

    assert found == {"建议记下到期日。": False, "租期三年。": True, "租期五年。": True}


def test_one_command_rebuilds_the_weights(tmp_path, capsys):
    main(["--cases", str(tmp_path), "--output", str(tmp_path / "weights.json")])

    advice = Model(**json.loads((tmp_path / "weights.json").read_text(encoding="utf-8"))["advice"])
    assert advice.probability("建议先咨询一下律师。") > 0.5 > advice.probability("运费由卖方出。")
    assert "held out" in capsys.readouterr().out
