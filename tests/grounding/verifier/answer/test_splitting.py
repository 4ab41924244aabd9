import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grounding.verifier.answer.splitting import LONGEST_ANSWER, parse_answer, split_answer


@pytest.mark.parametrize(
    ("answer", "texts"),
    [
        ("租期三年。租金按月支付。", ["租期三年。", "租金按月支付。"]),
        ("根据《民法典》第五条规定，租期三年。", ["租期三年。"]),
        ("合同写道：“租期三年。到期续租。”", ["“租期三年。到期续租。”"]),
        ("能。乙方可以转租。", ["能。乙方可以转租。"]),
        ("乙方不得：\n1. **转租**；\n2. 改建。", ["乙方不得：转租；", "乙方不得：改建。"]),
        ("保修不包括：（一）耗材；（二）人为损坏。", ["保修不包括：耗材；", "保修不包括：人为损坏。"]),
        ("您好！租期三年。以上仅供参考，具体请咨询律师。", ["租期三年。"]),
        ("Acme Inc. pays $1.5 million. No. 5 is void.", ["Acme Inc. pays $1.5 million.", "No. 5 is void."]),
        ("Under Section 2.1, rent is due. Hope this helps!", ["rent is due."]),
        (
            "The tenant shall pay the rent to the\nlandlord monthly.",
            ["The tenant shall pay the rent to the\nlandlord monthly."],
        ),
    ],
)
def test_an_answer_is_split_into_what_it_asserts(answer, texts):
    assert [written.text for written in split_answer(answer)] == texts


PIECES = [
    *(
        "根据第五条，",
        "以上仅供参考。",
        "乙方",
        "不得",
        "转租",
        "违约金",
        "500万元",
        "能。",
        "（第六条）",
        "的，",
        "但",
        "Section 3",
    ),
    *(
        "。",
        "；",
        "：",
        "\n",
        "\n\n",
        "- ",
        "1. ",
        "## ",
        "**",
        "|",
        "|---|",
        "“",
        "”",
        '"',
        "……",
        "《",
        "》",
        " ",
        "（",
        "）",
    ),
]
answers = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)


@settings(derandomize=True, max_examples=400, deadline=None)
@given(answers)
def test_every_value_is_in_a_checked_claim_or_is_held(answer):
    parsed = parse_answer(answer)
    checked = {at for each in parsed.claims if each.asserts for at in each.positions}
    held = {at for each in parsed.findings for at in range(each.start, each.end)}

    assert all(at in checked | held for at, character in enumerate(answer) if character == "万")


@settings(derandomize=True, max_examples=200, deadline=None)
@given(answers, st.sampled_from(["", "违约金是多少？"]))
def test_no_answer_breaks_a_rule_or_gets_a_finding_outside_itself(examined, lease, answer, question):
    for finding in examined(answer, lease, question=question).findings:
        assert finding.rule != "rule_error"
        assert 0 <= finding.start <= finding.end <= len(answer)


@pytest.mark.parametrize("answer", ["租期三年。" * LONGEST_ANSWER, "甲" * 5000, "甲。" * 400])
def test_an_answer_past_the_limits_is_held_unread(rules_of, lease, answer):
    assert rules_of(answer, lease) == {"too_long"}
