import pytest

FORM = """聘用合同
甲方：厦门屿光传媒有限公司
乙方：林知夏
第一条 本合同期限采用下列第 2 种形式：
1. 固定期限，为期三年。
2. 无固定期限。
第二条 工资支付方式为（ B ）：
A. 现金发放
B. 银行转账
第三条 福利：☑工作午餐 ☐租房补助 ☐年度旅游
第四条 保密期限：
□ 离职后两年内保密。违反的，赔偿五万元。
■ 仅在职期间保密。
第五条 乙方月工资为__9,000__元，绩效奖金为每月______元，交通补助为 / 元。
第六条 争议按以下第____种方式解决：
（一）向厦门仲裁委员会申请仲裁；
（二）向甲方所在地法院起诉。"""

ORDER = """ORDER FORM
1. Support: [x] Standard support by email [ ] Premium support by telephone
2. The setup fee is $[●].
3. Option B applies:
(a) Customer pays monthly in arrears.
(b) Customer pays annually in advance."""

APPEAL = """某市中级人民法院
民事判决书
上诉人：泉州澜石建材有限公司
被上诉人：泉州峻岭建设有限公司
澜石公司上诉请求：改判峻岭公司支付货款90万元。
事实和理由：峻岭公司已签收全部瓷砖。对账单系双方共同确认。
峻岭公司辩称，瓷砖存在色差，货款应当减半。
一审法院认为，峻岭公司应支付货款40万元。
本院认为，峻岭公司主张瓷砖已经退回，但未提供证据，本院不予采信。峻岭公司尚欠货款65万元。
判决如下：
一、撤销一审民事判决；
二、峻岭公司于十日内支付澜石公司货款65万元。"""

AWARD = """FINAL AWARD
The Claimant alleges that the turbine was delivered 40 days late. It lost $300,000 in revenue.
The Respondent contends that the delay was caused by a port strike.
The Tribunal finds that the turbine was delivered 12 days late. The Respondent shall pay $60,000."""


@pytest.mark.parametrize(
    ("text", "question", "wrong", "rule", "right"),
    [
        (FORM, "合同期限多长？", "是固定期限，为期三年。", "unselected", "是无固定期限。"),
        (FORM, "工资怎么发？", "工资以现金发放。", "unselected", "工资通过银行转账支付。"),
        (FORM, "有哪些福利？", "福利有工作午餐和年度旅游。", "unselected", "福利有工作午餐，没有年度旅游。"),
        (FORM, "泄密要赔多少？", "违反的，赔偿五万元。", "unselected", "赔偿五万元的选项没有勾选。"),
        (FORM, "争议怎么解决？", "向厦门仲裁委员会申请仲裁。", "unselected", "争议解决方式没有填写。"),
        (FORM, "有绩效奖金吗？", "有，乙方每月有绩效奖金。", "blank", "绩效奖金的金额是空白的。"),
        (FORM, "有交通补助吗？", "乙方享有交通补助。", "blank", "乙方月工资为9,000元。"),
        (
            ORDER,
            "What support do we get?",
            "You get premium support by telephone.",
            "unselected",
            "You get standard support by email.",
        ),
        (ORDER, "Is there a setup fee?", "Yes, there is a setup fee.", "blank", "The setup fee is left blank."),
        (
            ORDER,
            "When do we pay?",
            "Customer pays monthly in arrears.",
            "unselected",
            "Customer pays annually in advance.",
        ),
        (APPEAL, "法院判了多少？", "峻岭公司支付货款90万元。", "allegation", "峻岭公司应支付货款65万元。"),
        (APPEAL, "法院判了多少？", "峻岭公司应支付货款40万元。", "allegation", "一审判了40万元，已被撤销。"),
        (APPEAL, "对账单确认过吗？", "对账单系双方共同确认。", "allegation", "澜石公司主张对账单系双方共同确认。"),
        (APPEAL, "瓷砖有问题吗？", "法院认定瓷砖存在色差。", "allegation", "峻岭公司辩称瓷砖存在色差。"),
        (APPEAL, "瓷砖退了吗？", "瓷砖已经退回。", "allegation", "峻岭公司主张瓷砖已经退回，法院不予采信。"),
        (
            AWARD,
            "How late was it?",
            "The turbine was delivered 40 days late.",
            "allegation",
            "The turbine was delivered 12 days late.",
        ),
        (
            AWARD,
            "What was lost?",
            "The Claimant lost $300,000 in revenue.",
            "allegation",
            "The Respondent shall pay $60,000.",
        ),
        (
            AWARD,
            "Why was it late?",
            "The delay was caused by a port strike.",
            "allegation",
            "The Respondent contends that a port strike caused the delay.",
        ),
    ],
)
def test_only_the_documents_own_statement_proves_anything(held_by, text, question, wrong, rule, right):
    assert held_by(question, wrong, text) == {rule}
    assert held_by(question, right, text) == set()


def test_an_allegation_answers_a_question_about_what_was_alleged(held_by):
    assert held_by("澜石公司的上诉请求是什么？", "改判峻岭公司支付货款90万元。", APPEAL) == set()


def test_the_finding_points_to_the_option_that_was_chosen(examined):
    [finding] = [each for each in examined("固定期限，为期三年。", FORM).findings if each.rule == "unselected"]
    assert (finding.final, finding.evidence.quote) == (True, "无固定期限。")


def test_the_last_option_on_a_line_ends_with_its_sentence(held_by):
    contract = "劳动合同\n第一条 付薪方式：☑银行转账；☐现金；☐支票。发薪日为每月15日。"

    assert held_by("几号发薪？", "发薪日为每月15日。", contract) == set()


@pytest.mark.parametrize(
    "placeholder",
    [
        *[
            "XX元",
            "ＸＸ元",
            "X元",
            "N元",
            "XXX",
            "某某元",
            "**元",
            "？元",
            "○○元",
            "TBD",
            "【填写金额】",
            "【金额】",
            "〔金额〕",
            "（此处填写金额）",
            "待定",
        ],
        "　　元",
    ],
)
def test_a_placeholder_is_a_blank(held_by, placeholder):
    contract = f"保洁合同\n第一条 乙方每月保洁一次。\n第二条 甲方应支付的保证金为{placeholder}。"
    assert held_by("要交保证金吗？", "要，甲方应支付保证金。", contract) == {"blank"}
    assert held_by("保证金是多少？", "保证金的金额没有填写。", contract) == set()


@pytest.mark.parametrize("placeholder", ["$X,XXX", "[Setup Fee]", "[enter fee]", "XX dollars", "TBA", "to be agreed"])
def test_an_english_placeholder_is_a_blank(held_by, placeholder):
    contract = f"SERVICES AGREEMENT\n1. Provider shall clean monthly.\n2. The setup fee is {placeholder}."
    assert held_by("Is there a setup fee?", "Yes, there is a setup fee.", contract) == {"blank"}


@pytest.mark.parametrize(
    "clause",
    ["保证人为张某某。", "未经追认的，合同效力待定。", "【付款期限】甲方应按月付款。", "型号为XX-200的设备免费保修。"],
)
def test_a_masked_name_a_term_or_a_caption_is_no_blank(held_by, clause):
    assert held_by("", clause, f"服务合同\n第一条 {clause}") == set()


BOXES = """聘用合同
第一条 工时制度：☑标准工时制 ☐不定时工作制
第二条 试用期：
√ 三个月
□ 六个月
第三条 付薪方式：银行转账☑ 现金发放☐"""


@pytest.mark.parametrize(
    ("answer", "rule"),
    [
        ("合同写的是“☑标准工时制”。", None),
        ("实行标准工时制，原文是“☑标准工时制 ☐不定时工作制”。", None),
        ("> 工时制度：☑标准工时制 ☐不定时工作制", None),
        ("试用期为三个月，原文为“√ 三个月”。", None),
        ("付薪方式是银行转账。", None),
        ("合同写的是“☑不定时工作制”。", "quotation"),
        ("实行不定时工作制，原文是“☑标准工时制 ☐不定时工作制”。", "unselected"),
        ("付薪方式是“☑ 现金发放”。", "unselected"),
        ("工时制度是☐标准工时制。", "unchecked"),
    ],
)
def test_boxes_may_be_quoted_as_they_stand(rules_of, answer, rule):
    rules = rules_of(answer, BOXES)
    assert rule in rules if rule else not rules


def test_a_witness_speaks_no_more_for_the_court_than_a_party_does(held_by):
    judgment = APPEAL.replace("一审法院认为", "证人柯某证称，样品当天已经封存。\n一审法院认为")
    assert held_by("样品封存了吗？", "样品当天已经封存。", judgment) == {"allegation"}
