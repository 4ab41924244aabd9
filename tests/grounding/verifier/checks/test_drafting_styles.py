"""Ways of drafting and of answering that need a source of their own."""

import pytest

from grounding.verifier.answer.splitting import split_answer

NOTICE = "乙方辞职的，应当提前一个月通知甲方。\n乙方离职后一年内不得招揽客户。\n甲方应在期限届满前一个月答复。"
PROBATION = "观察期为原定期限以上一年以下。"
SURETY = "担保方式没有约定的，按照一般保证承担责任。\n约定保证人与债务人一同还款的，为连带责任保证。"
ABSENCE = "失踪船员重新出现，经本人申请，海事机关应当撤销失踪登记。\n船员死亡的，应当办理死亡登记。"
CASUAL = "双方可以随时通知对方终止试工。终止试工，甲方不向乙方支付补偿。\n试工报酬不得低于当地最低工资标准。"
NOTE = (
    "Tenant agrees not to assign, pledge or encumber this Lease.\n"
    "The first payment is due on the twenty-first day of March, 2026.\n"
    "Borrower shall pay a fee of two and one fourth percent (2 1/4%) of the loan."
)
FACTORING = (
    "保理商（甲方）：深圳前海岚汀商业保理有限公司\n卖方（乙方）：东莞市禾木电子有限公司\n"
    "第一条 乙方应当在每月5日前支付服务费。"
)


@pytest.mark.parametrize(
    ("source", "answer", "rule"),
    [
        (NOTICE, "乙方辞职的，应当提前一天通知甲方。", "value"),
        (NOTICE, "乙方离职后一个月内不得招揽客户。", "value_field"),
        (NOTICE, "甲方应在期限届满前一年答复。", "value_field"),
        (PROBATION, "观察期为原定期限以上一个月以下。", "value"),
        (SURETY, "担保方式没有约定的，保证人按连带责任保证承担责任。", "term"),
        (ABSENCE, "失踪船员重新出现，经本人申请，海事机关应当撤销死亡登记。", "term"),
        (CASUAL, "甲方可以随时通知终止试工，但需要向乙方支付补偿。", "negation"),
        (NOTE, "The first payment is due on March 1, 2026.", "value"),
        (NOTE, "Tenant may pledge this Lease.", "negation"),
        (FACTORING, "岚汀保理应当在每月5日前支付服务费。", "party"),
    ],
)
def test_a_wrong_answer_is_held(rules_of, source, answer, rule):
    assert rule in rules_of(answer, source)


@pytest.mark.parametrize(
    ("source", "answer"),
    [
        (NOTICE, "乙方辞职的，应当提前1个月通知甲方。"),
        (NOTICE, "乙方离职后12个月内不得招揽客户。"),
        (PROBATION, "观察期在原定期限以上、1年以下。"),
        (CASUAL, "试工报酬至少要达到当地最低工资标准。"),
        (NOTE, "The first payment is due on March 21, 2026."),
        (NOTE, "Tenant may not pledge this Lease."),
        (NOTE, "Borrower must pay a fee of 2.25% of the loan."),
    ],
)
def test_no_rule_holds_a_right_answer(rules_of, source, answer):
    assert not rules_of(answer, source)


@pytest.mark.parametrize(
    ("opening", "reply"),
    [("一般不能。", False), ("原则上可以。", True), ("可以，但有条件。", True)],
)
def test_an_opening_remark_is_no_claim_of_its_own(opening, reply):
    [written] = split_answer(f"{opening}乙方须经甲方同意。")

    assert (written.reply, written.text[written.body :]) == (reply, "乙方须经甲方同意。")


def test_an_exception_that_an_answer_adds_stays_in_its_claim():
    assert [each.text for each in split_answer("押金不予退还，但有例外。")] == ["押金不予退还，但有例外。"]


def test_the_model_is_told_the_role_of_a_party_that_the_evidence_only_implies(examined):
    [claim] = examined("禾木电子应当在每月5日前向岚汀保理支付服务费。", FACTORING).claims

    assert claim.request.evidence.startswith("甲方：岚汀保理。")


SITE = """场地使用合同
甲方：苏州望月文化有限公司
乙方：无锡晨曦演艺有限公司
第一条 门票收入归甲方，周边商品销售收入归乙方。
第二条 停演期间免收场地费，但停演期间保洁费照付。
第三条 乙方擅自转包、损坏舞台设备或者拖欠场地费的，甲方有权解除合同。"""


@pytest.mark.parametrize(
    ("rule", "question", "wrong", "right"),
    [
        ("party", "收入怎么分？", "周边商品销售收入归望月。", "周边商品销售收入归晨曦。"),
        ("force", "停演时要交保洁费吗？", "停演期间保洁费不需要交。", "停演期间保洁费照付。"),
        (
            "incomplete",
            "甲方在哪些情况下可以解除？",
            "乙方擅自转包或者损坏舞台设备的，甲方有权解除合同。",
            "乙方擅自转包、损坏舞台设备或者拖欠场地费的，甲方有权解除合同。",
        ),
    ],
)
def test_terse_drafting_is_read_like_any_other(rules_of, rule, question, wrong, right):
    assert rule in rules_of(wrong, SITE, question=question)
    assert rules_of(right, SITE, question=question) == set()


@pytest.mark.parametrize(
    ("rule", "source", "wrong"),
    [
        (
            "condition",
            "会员连续缴费满三年且无违规记录的，俱乐部按年费的10%给予折扣。",
            "连续缴费满三年的会员，可获得年费10%的折扣。",
        ),
        ("condition", "除特价课程和试听课程外，学员可在开课前申请退费。", "学员报名的课程，开课前都可以申请退费。"),
        (
            "condition",
            "Provided that the Member is not in arrears, the Member may freeze the plan for two months.",
            "The Member may freeze the plan for two months.",
        ),
        (
            "force",
            "The Carrier shall deliver a temperature log to the Shipper after each trip.",
            "The Carrier may, at its option, give the Shipper a temperature log after each trip.",
        ),
        ("operative", "借款人以其名下的存单向银行提供质押。", "借款人把名下的存单赠与给银行。"),
    ],
)
def test_a_small_change_that_reverses_the_effect_is_held_whatever_the_score(examined, rule, source, wrong):
    assert rule in {finding.rule for finding in examined(wrong, source).findings if not finding.by_model}


def test_an_item_under_a_heading_of_two_topics_need_speak_of_only_one(rules_of):
    source = "第一条 服务期限为两年。\n第二条 任何一方提前90日书面通知对方，可以解除合同。"

    assert "operative" not in rules_of("### 期限与终止\n- 服务期限为两年。", source)
    assert rules_of("### 期限与终止\n- 任何一方提前90日书面通知对方，可以撤销合同。", source) & {"operative", "term"}


def test_our_company_is_the_one_that_is_in_most_contracts(rules_of):
    others = [
        f"{title}合同\n甲方：无锡晨曦演艺有限公司\n乙方：{name}有限公司\n第一条 {title}费每月结算。"
        for title, name in (("运输", "常州骅骝物流"), ("印刷", "南通墨澜印务"))
    ]
    question = "场地使用合同的门票收入归谁？"

    assert "party" in rules_of("门票收入归我司。", SITE, *others, question=question)
    assert rules_of("周边商品销售收入归我司。", SITE, *others, question="场地使用合同的周边收入归谁？") == set()
