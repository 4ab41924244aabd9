import json

import pytest
from django.core.management import CommandError, call_command

from grounding.evaluation.baselines import Sample, baseline_scores
from grounding.evaluation.measuring import Outcome
from grounding.evaluation.report import as_text, summarise
from grounding.evaluation.statistics import Share, auc

SOURCE = "第一条 承租人每月支付租金三千元。\n第二条 出租人负责维修屋顶。"
CASES = [
    {"id": "copy", "answer": "承租人每月支付租金三千元。", "label": "supported", "kind": "verbatim"},
    {"id": "sum", "answer": "承租人每月支付租金五千元。", "label": "unsupported", "kind": "amount"},
    {"id": "mislabelled", "answer": "出租人负责维修屋顶。", "label": "unsupported"},
]


def write_cases(folder, cases):
    path = folder / "cases.jsonl"
    path.write_text("".join(json.dumps({"sources": [SOURCE], **case}) + "\n" for case in cases))
    return str(path)


def test_the_command_counts_by_kind_and_by_rule_beside_the_baselines(tmp_path, capsys):
    call_command("evaluate", write_cases(tmp_path, CASES), "--json")

    report = json.loads(capsys.readouterr().out)
    assert list(report["gates"]) == ["hcp", "similarity", "overlap", "entailment"]
    assert {kind: found["hcp"]["held"] for kind, found in report["caught_by_kind"].items()} == {
        "amount": 1,
        "unsupported": 0,
    }
    assert report["caught_by_kind"]["amount"]["overlap"]["held"] == 0
    assert report["rules"]["value"]["wrong"] == 1
    assert (report["escaped"], report["wrongly_held"]) == (["mislabelled"], [])


def test_the_command_prints_tables_for_a_person(tmp_path, capsys):
    call_command("evaluate", write_cases(tmp_path, CASES), "--no-baselines")

    text = capsys.readouterr().out
    assert "50.0% [9%, 91%] 1/2" in text
    assert "Wrong answers that passed: mislabelled" in text
    assert "overlap" not in text


@pytest.mark.parametrize(
    ("cases", "cause"),
    [
        ([{"id": "x", "answer": "租金三千元。"}], "case x: `label` must be"),
        ([{"label": "supported"}], "line 1"),
        ([], "no cases"),
    ],
)
def test_bad_input_exits_with_2_and_names_the_cause(tmp_path, cases, cause):
    with pytest.raises(CommandError, match=cause) as caught:
        call_command("evaluate", write_cases(tmp_path, cases))

    assert caught.value.returncode == 2


def test_a_file_with_one_label_is_still_reported():
    text = as_text(summarise([Outcome("a", supported=True, kind="framed", held=False, confidence=0.9)]))

    assert "no cases" in text
    assert "needs both labels" in text


def test_the_baselines_score_a_copy_high_and_an_outside_claim_low():
    copy, outside, sourceless = baseline_scores(
        [Sample("出租人负责维修屋顶。", (SOURCE,)), Sample("公司应当设立监事会。", (SOURCE,)), Sample("租金。", ())]
    )

    assert min(copy.values()) > 0.8
    assert max(outside.values()) < 0.5
    assert sourceless["overlap"] == 0


@pytest.mark.parametrize(
    ("count", "total", "interval"),
    [(0, 10, (0, 0.2775)), (10, 10, (0.7225, 1)), (81, 263, (0.2553, 0.3662)), (0, 0, (0, 1))],
)
def test_intervals_are_wilsons(count, total, interval):
    assert Share(count, total).interval == pytest.approx(interval, abs=1e-4)


@pytest.mark.parametrize(
    ("scores", "supported", "area"),
    [
        ([0.9, 0.1], [True, False], 1),
        ([0.5, 0.5], [True, False], 0.5),
        ([0.9, 0.3, 0.4, 0.1], [True, True, False, False], 0.75),
        ([0.9], [True], None),
    ],
)
def test_auc_is_the_share_of_pairs_in_the_right_order(scores, supported, area):
    assert auc(scores, supported) == area
