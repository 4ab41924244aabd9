import json

import pytest
from django.core.management import CommandError, call_command

from grounding.generation.evaluation.marking import Mark, matches
from grounding.generation.evaluation.report import summarise
from grounding.models import Run
from tests.support.cast import RIGHT
from tests.support.llm import NOT_FOUND

TERMS = {"principal": "500万元", "term": "十二个月", "penalty": "20万元"}
REFERENCE = {"principal": "5,000,000元", "term": "一年", "penalty": "20万元", "interest_rate": None}


@pytest.fixture
def evaluate(tmp_path, snapshot):
    def run(cases, *options):
        path = tmp_path / "cases.jsonl"
        path.write_text("\n".join(map(json.dumps, cases)))
        return call_command("evaluate", path, "--snapshot", snapshot, *options)

    return run


@pytest.mark.parametrize(
    ("outputs", "reference", "expected"),
    [
        (["人民币伍佰万元"], "500万元", True),
        (["1500万元"], "500万元", False),
        (["期限为十二个月，自放款日起算。"], ["1年", "放款日"], True),
        (["期限为十二个月。"], ["1年", "放款日"], False),
        (["松江实业", "北辰贸易"], ["松江实业"], False),
        (["承租人可以转租房屋给第三人使用"], "承租人不可以转租房屋给第三人使用", False),
        ([], None, True),
        ([], "三年", False),
        (["三年"], None, False),
    ],
)
def test_an_output_matches_its_reference_by_meaning(outputs, reference, expected):
    assert matches(outputs, reference) == expected


@pytest.mark.parametrize(
    ("first", "second", "candidate", "conclusion"),
    [
        ("++---", "+++--", "++++-", "better"),
        ("++---", "+-+--", "++++-", "no_difference"),
        ("++---", "++---", "++---", "no_difference"),
        ("++++-", "++++-", "++---", "worse"),
        ("+----", "+----", "++++x", "worse"),
    ],
)
def test_only_a_gain_beyond_the_noise_is_an_improvement(first, second, candidate, conclusion):
    def marks(signs):
        return [Mark(str(at), sign == "+", sign != "-") for at, sign in enumerate(signs)]

    assert summarise(marks(first), marks(second), marks(candidate))["conclusion"] == conclusion


def test_a_template_is_scored_twice_and_a_candidate_once_and_nothing_is_stored(llm, evaluate):
    def reply(ask):
        is_flaky = ask.body["model"] == "loopback" and ask.seed == 2
        return ask.fill(**TERMS | ({"penalty": NOT_FOUND} if is_flaky else {}))

    llm.reply = reply
    cases = [{"document": "loan.txt", "reference": REFERENCE}]
    summary = json.loads(evaluate(cases, "--template", "loan", "--candidate", "model=larger", "--json"))
    assert [each["right_released"] for each in (*summary["baseline"], summary["candidate"])] == [3, 4, 4]
    assert (summary["noise"], summary["conclusion"], Run.objects.count()) == (1, "no_difference", 0)


def test_a_question_set_reports_wrong_answers_that_would_stand(llm, evaluate):
    llm.answers(RIGHT, "500万元")
    question = "借款金额是多少？"
    report = evaluate([{"question": question, "reference": "五百万元"}, {"question": question, "reference": "600万元"}])
    assert "Wrong, yet stands          1 (50%)       1 (50%)" in report
    assert "Noise: 0 of 2" in report


@pytest.mark.parametrize(
    ("cases", "options", "message"),
    [
        ([{"question": "多少？"}], [], "line 1: Object missing required field `reference`"),
        ([{"document": "lease.txt", "reference": REFERENCE}], ["--template", "loan"], "one document in the snapshot"),
        ([{"document": "loan.txt", "reference": {"rent": "1元"}}], ["--template", "loan"], "some of these fields"),
        ([{"document": "loan.txt", "reference": REFERENCE}], ["--template", "loan"], "HCP_LLM_URL"),
        ([{"question": "多少？", "reference": None}], ["--candidate", "heat=1"], "one of these keys"),
        ([{"question": "多少？", "reference": None}], ["--candidate", "samples=0"], "between 1 and 9"),
        ([], [], "holds no cases"),
    ],
)
def test_bad_input_is_named(evaluate, cases, options, message):
    with pytest.raises(CommandError, match=message) as raised:
        evaluate(cases, *options)
    assert raised.value.returncode == 2
