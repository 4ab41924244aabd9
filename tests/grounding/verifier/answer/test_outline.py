"""An answer is read as a whole: headings, lead-ins, counts, replies and conclusions."""

import pytest

from grounding.verifier.answer.splitting import parse_answer, split_answer


@pytest.mark.parametrize("heading", ["### 违约金", "**计算过程**", "需要特别留意：", "一、付款安排", "## Key dates"])
def test_a_topic_is_only_the_context_of_what_is_under_it(heading):
    topic, item = parse_answer(f"{heading}\n- 乙方应当按月向甲方支付场地使用费。").claims

    assert not topic.asserts
    assert item.text == "乙方应当按月向甲方支付场地使用费。"
    assert item.context in heading


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("### 须经业主同意的\n- 拆墙\n- 改水路", ["须经业主同意的：拆墙", "须经业主同意的：改水路"]),
        ("乙方不得：\n1. **转租**；\n2. 改建。\n\n租期三年。", ["乙方不得：转租；", "乙方不得：改建。", "租期三年。"]),
        ("### 乙方不得\n\n转租。\n\n改建。", ["乙方不得：转租。", "乙方不得：改建。"]),
        ("乙方不得：\n转租\n改建", ["乙方不得：转租", "乙方不得：改建"]),
        ("乙方应当：\n- 保留好单据", ["乙方应当：保留好单据"]),
        ("1. 押金\n   - 2万元\n2. 租期三年。", ["押金：2万元", "租期三年。"]),
        ("### 押金\n金额为2万元。", ["押金：金额为2万元。"]),
        ("租期三年。\n### 合同无效", ["租期三年。", "合同无效"]),
        ("### 合同无效\n建议咨询律师。", ["合同无效"]),
    ],
)
def test_a_heading_that_says_something_is_read_with_each_item(answer, expected):
    assert [claim.text for claim in split_answer(answer)] == expected


def test_a_lead_in_lies_inside_its_first_item():
    answer = "乙方不得：\n- 转租\n- 改建"

    assert [answer[claim.start : claim.end] for claim in split_answer(answer)] == ["乙方不得：\n- 转租", "改建"]


@pytest.mark.parametrize(
    ("answer", "is_held"),
    [
        ("主要有两点：\n1. 租期三年。\n   - 可续租。\n2. 租金1万元。\n\n押金2万元。", False),
        ("主要有三点：\n1. 租期三年。\n2. 租金1万元。", True),
        ("共两种：逾期付款；擅自转租。", False),
        ("共四种：逾期付款；擅自转租。", True),
        ("有三类费用：租金、押金（可退、无息）和水费。", False),
        ("There are three ways:\n- notice\n- breach", True),
        ("须满足其中两项：\n- 甲\n- 乙\n- 丙", False),
    ],
)
def test_a_count_must_match_its_items(answer, is_held):
    assert [finding.rule for finding in parse_answer(answer).findings] == ["logic"] * is_held


@pytest.mark.parametrize(
    ("opening", "reply"),
    [
        *(("能。", True), ("原则上可以，", True), ("可以退。", True), ("退得了。", True), ("**Yes, you can.** ", True)),
        *(("不包含。", False), ("不一定。", False), ("还不能。", False), ("不退。", False), ("退不了，", False)),
        *(
            ("### 不能退\n", False),
            ("No, it cannot. ", False),
            ("Not necessarily. ", False),
            ("可以，但有条件。", True),
        ),
    ],
)
def test_an_opening_reply_joins_its_explanation(opening, reply):
    [claim] = split_answer(f"{opening}退押金须经甲方同意。", "押金能退吗？")

    assert (claim.reply, claim.text[claim.body :], claim.is_conclusion) == (reply, "退押金须经甲方同意。", True)


def test_words_that_the_question_did_not_ask_about_are_no_reply():
    assert [claim.reply for claim in split_answer("不收费。乙方可以停车。", "押金能退吗？")] == [None, None]


@pytest.mark.parametrize(
    "answer", ["可以，但有条件。乙方可以设置招牌。", "可以，但有例外。", "Yes, but with conditions. Signs are allowed."]
)
def test_a_caveat_that_the_answer_never_explains_is_held(answer):
    assert [finding.rule for finding in parse_answer(answer).findings] == ["logic"]


@pytest.mark.parametrize(
    ("answer", "conclusions"),
    [
        ("您好！应付3万元。日租金为1000元。", ["应付3万元。"]),
        ("日租金为1000元。共逾期30日。综上，应付3万元。", ["日租金为1000元。", "应付3万元。"]),
        ("- 租期三年。\n- 租金1万元。", []),
        ("- 租期三年。\n- 已租一年。\n### 结论\n还剩两年。", ["还剩两年。"]),
    ],
)
def test_the_conclusion_is_marked(answer, conclusions):
    assert [claim.text for claim in split_answer(answer) if claim.is_conclusion] == conclusions
