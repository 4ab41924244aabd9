"""What a chatbot says in a table or a list, about a contract that has been amended."""

import pytest

SHOP = """商铺租赁合同
合同编号：SP-2025-008
甲方（出租人）：昆山泊远供应链有限公司
乙方（承租人）：太仓麦青烘焙有限公司
第一条 租金及押金
1.1 月租金为人民币21,000元，按月支付。
1.2 乙方应当于签约后5日内支付押金人民币63,000元。
第二条 租满一年后，乙方可以提前60日书面通知退租。
第三条 甲方可以视客流情况向乙方提供外摆场地。
第四条 甲方可以根据全年销售情况发放装修补贴。
第五条 停车位每个每月收费人民币300元。
第六条 甲方应负责屋面维修。
第七条 乙方欠租超过20日，且经催告后5日内仍未支付的，甲方有权解除合同。"""
RIDER = """商铺租赁合同补充协议
甲方（出租人）：昆山泊远供应链有限公司
乙方（承租人）：太仓麦青烘焙有限公司
双方就编号SP-2025-008的《商铺租赁合同》（以下简称原合同）补充约定如下：
第一条 原合同第1.1条约定的月租金调整为人民币19,000元。"""


def table(deposit):
    rows = f"| 项目 | 约定 |\n|---|---|\n| 月租金 | 人民币19,000元 |\n| 押金 | {deposit} |"
    return f"以下是《商铺租赁合同》的要点：\n\n{rows}"


def test_an_amendments_figure_is_held_under_another_label(examined):
    question = "请概括商铺租赁合同的要点。"

    [finding] = examined(table("人民币19,000元"), SHOP, RIDER, question=question).findings

    assert (finding.rule, finding.replacement) == ("value_field", "人民币63,000元")
    assert examined(table("人民币63,000元"), SHOP, RIDER, question=question).findings == []


@pytest.mark.parametrize(
    ("question", "right", "wrong"),
    [
        ("租金是多少？", "月租金为人民币19,000元，即每年228,000元。", "月租金为人民币19,000元，即每年252,000元。"),
        ("想退租怎么办？", "须提前60日书面通知。", "租满一年后，乙方必须提前60日书面通知退租。"),
        ("有外摆吗？", "甲方可以视客流情况提供外摆场地，并非必须提供。", "甲方必须视客流情况向乙方提供外摆场地。"),
        ("装修补贴有多少？", "合同没有写具体金额。", "合同没有约定装修补贴。"),
        ("屋面谁修？", "泊远应负责屋面维修。", "泊远可以负责屋面维修。"),
    ],
)
def test_the_rules_pass_the_right_one_of_two_like_answers(rules_of, question, right, wrong):
    assert rules_of(right, SHOP, RIDER, question=question) == set()
    assert rules_of(wrong, SHOP, RIDER, question=question) != set()


def test_a_figure_that_the_contract_gives_is_not_absent(rules_of):
    assert rules_of("合同没有写具体金额。", SHOP, RIDER, question="停车位怎么收费？") == {"absence"}


def test_a_no_that_has_no_evidence_breaks_no_rule(rules_of):
    answer = "In short, nope, zebras are not purple.\n\n欠租超过20日，且经催告后5日内仍未支付的，甲方有权解除合同。"

    assert "rule_error" not in rules_of(answer, SHOP, question="Is 12 days enough?")


def test_a_name_does_not_swallow_the_duty_after_it(examined):
    [claim] = examined("泊远应负责屋面维修。", SHOP).claims

    assert [token.text for token in claim.comparison.claim.of_kind("party", "force")] == ["泊远", "应"]


def test_a_no_may_rest_on_the_other_condition_but_a_yes_must_meet_the_limit(rules_of):
    reason = "欠租超过20日，且经催告后仍未支付的，甲方才有权解除合同。"

    assert "conclusion" not in rules_of(f"不能。{reason}", SHOP, question="欠租25日，还没催告，能解除合同吗？")
    assert "conclusion" in rules_of(f"可以。{reason}", SHOP, question="欠租12日，催告过了，能解除合同吗？")


@pytest.mark.parametrize(
    ("question", "answer"),
    [("有监控吗？", "监控录像保存90日。"), ("欠租8日，要补多少？", "一共要补人民币4,100元。")],
)
def test_an_unrelated_value_is_not_offered_as_the_correction(examined, question, answer):
    findings = examined(answer, SHOP, question=question).findings

    assert findings
    assert not any(each.replacement for each in findings)


def test_a_finding_on_an_item_does_not_reach_back_to_its_heading(examined):
    answer = "### 免费项目\n- 甲方应负责屋面维修。\n- 甲方应负责电梯年检。"

    for claim in examined(answer, SHOP).claims:
        assert claim.start <= claim.comparison.whole[0] < claim.comparison.whole[1] <= claim.end
