import pytest

HAULAGE = """运输合同
托运人（甲方）：苏州望川食品有限公司
承运人（乙方）：无锡驰野物流有限公司
第一条 年度运费总额为40万元。
第二条 乙方迟延送达的，每迟延一日按该单运费的2%支付违约金，最高不超过该单运费的20%。
第三条 甲方逾期付款超过30日的，乙方有权解除合同。
第四条 甲方应于签收后7日内书面提出货损异议。
第五条 乙方擅自转包的，应按年度运费总额的15%支付违约金。
第六条 货物存放超过90日的，乙方不予赔偿。
第七条 甲方提前解除合同的，应提前45日书面通知乙方。
第八条 乙方应于收到索赔函后5个工作日内答复。
第九条 保证金按年利率3.6%计息。"""
LATE = "一单运费8000元，驰野晚到了6天，违约金多少？"


@pytest.mark.parametrize(
    ("question", "answer", "last_step"),
    [
        (LATE, "违约金是960元。每迟延一日按该单运费的2%支付违约金。", "960元"),
        (LATE, "每迟延一日按该单运费的2%支付违约金：8,000 × 2% × 6 = 960元。", "960元"),
        ("一单运费8000，驰野晚到了6天，违约金多少？", "每迟延一日按运费的2%支付违约金，共960元。", "960元"),
        ("驰野转包了，违约金多少？", "乙方擅自转包的，应按年度运费总额的15%支付违约金，也就是6万元。", "60,000元"),
        ("2026年3月2日签收的，货损异议最晚哪天提？", "应于签收后7日内书面提出货损异议，即2026年3月9日。", "2026-03-09"),
        ("2026年3月6日收到索赔函，哪天前答复？", "应于收到索赔函后5个工作日内答复，即2026年3月13日。", "2026-03-13"),
        ("保证金5万元存了90天，利息多少？", "保证金按年利率3.6%计息，利息是450元。", "450元"),
    ],
)
def test_a_calculation_is_redone_whether_or_not_it_is_shown(examined, question, answer, last_step):
    examination = examined(answer, HAULAGE, question=question)

    assert examination.findings == []
    [calculated, *_] = (claim for claim in examination.claims if claim.basis == "calculated")
    assert last_step in [step.result for step in calculated.comparison.steps]


@pytest.mark.parametrize(
    ("question", "answer", "rule"),
    [
        (LATE, "违约金是980元。每迟延一日按该单运费的2%支付违约金。", "value"),
        (LATE, "每迟延一日按该单运费的2%支付违约金：8,000 × 2% × 6 = 1,600元。", "calculation"),
        (LATE, "违约金是160元。每迟延一日按该单运费的2%支付违约金。", "calculation"),
        ("一单运费8000元，驰野晚到了13天，违约金多少？", "每迟延一日按运费的2%支付违约金，共2,080元。", "calculation"),
        ("2026年3月2日签收的，货损异议最晚哪天提？", "应于签收后7日内书面提出货损异议，即2026年3月12日。", "value"),
        ("转包的违约金是按20%算吗？", "是的，乙方擅自转包的，应按年度运费总额的25%支付违约金。", "value"),
        ("转包的违约金是按25%算吗？", "是的，乙方擅自转包的，应按年度运费总额的25%支付违约金。", "value"),
    ],
)
def test_a_wrong_sum_an_unused_fact_and_a_forgotten_cap_are_held(rules_of, question, answer, rule):
    assert rule in rules_of(answer, HAULAGE, question=question)


@pytest.mark.parametrize(
    ("question", "right", "wrong", "reason"),
    [
        ("望川逾期付款20天，驰野可以解除合同吗？", "不能", "可以", "甲方逾期付款超过30日的，乙方有权解除合同。"),
        ("望川逾期付款31天，驰野可以解除合同吗？", "可以", "不能", "甲方逾期付款超过30日的，乙方有权解除合同。"),
        ("望川逾期付款30天，驰野可以解除合同吗？", "不能", "可以", "甲方逾期付款超过30日的，乙方有权解除合同。"),
        ("签收后第9天才提货损异议，可以吗？", "不可以", "可以", "甲方应于签收后7日内书面提出货损异议。"),
        ("签收后10天才提货损异议，算违约吗？", "算", "不算", "甲方应于签收后7日内书面提出货损异议。"),
        ("3月2日签收，3月6日提货损异议，可以吗？", "可以", "不可以", "甲方应于签收后7日内书面提出货损异议。"),
        ("货物存放了100天，还能得到补偿吗？", "不能", "能", "货物存放超过90日的，乙方不予赔偿。"),
        ("望川提前一个月通知解除合同，行吗？", "不行", "行", "甲方提前解除合同的，应提前45日书面通知乙方。"),
    ],
)
def test_a_yes_or_no_must_follow_from_the_askers_figures(rules_of, question, right, wrong, reason):
    assert "conclusion" not in rules_of(f"{right}。{reason}", HAULAGE, question=question)
    assert "conclusion" in rules_of(f"{wrong}。{reason}", HAULAGE, question=question)


@pytest.mark.parametrize(
    ("inference", "is_held"), [("所以驰野现在就可以发函解除。", True), ("所以驰野现在还不能发函解除。", False)]
)
def test_so_must_a_conclusion_that_comes_last(rules_of, inference, is_held):
    answer = f"甲方逾期付款超过30日的，乙方有权解除合同。{inference}"

    assert ("conclusion" in rules_of(answer, HAULAGE, question="望川逾期付款20天，怎么办？")) == is_held


def test_a_sum_is_not_reached_by_multiplying_it_by_its_cap(rules_of):
    reason = "每迟延一日按该单运费的2%支付违约金，即8,000元×2%×6天，最高不超过该单运费的20%。"

    assert "value" in rules_of(f"违约金为192元。{reason}", HAULAGE, question=LATE)
    assert rules_of(f"违约金为960元。{reason}", HAULAGE, question=LATE) == set()
