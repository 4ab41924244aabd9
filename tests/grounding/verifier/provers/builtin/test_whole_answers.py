import pytest

from grounding.verifier import verify
from grounding.verifier.provisional import PLACEHOLDER

CLEANING = """保洁服务合同
甲方（委托方）：南京栖云酒店管理有限公司
乙方（服务方）：南京净川保洁有限公司
第一条 服务费为每月18,000元，甲方应于次月10日前支付。
第二条 乙方应自备清洁工具和耗材。
第三条 乙方有下列情形之一的，甲方有权解除合同：
（一）连续三日缺勤；
（二）员工盗窃客人财物；
（三）擅自转包；
（四）营业执照被吊销。
第四条 甲方每年向乙方员工免费提供两套工作服。
第五条 甲方逾期付款的，每日按欠款的万分之四支付违约金。
第六条 乙方逾期完成保洁的，每次支付违约金500元。"""
GROUNDS = "我们可以解除合同的情形有哪些？"


def test_a_list_that_is_asked_for_must_be_complete(examined):
    three = "甲方有权解除合同的情形有：连续三日缺勤；员工盗窃客人财物；擅自转包"

    [finding] = examined(f"{three}。", CLEANING, question=GROUNDS).findings

    assert (finding.rule, finding.evidence.quote) == ("incomplete", "营业执照被吊销。")
    assert examined(f"{three}；营业执照被吊销。", CLEANING, question=GROUNDS).findings == []


def test_a_list_of_examples_need_not_be_complete(rules_of):
    assert "incomplete" not in rules_of("比如连续三日缺勤，或者擅自转包。", CLEANING, question=GROUNDS)


def test_an_absence_is_proven_by_reading_the_whole_contract(corpus_of):
    verdict = verify("合同没有约定著作权归属。", "合同里有著作权归属的条款吗？", corpus_of(CLEANING))

    assert [(claim.status, claim.basis) for claim in verdict.claims] == [("proven", "absent")]


@pytest.mark.parametrize("answer", ["合同没有约定工作服。", "没有，合同里没有提供工作服的约定。", "合同对此没有约定。"])
def test_a_passage_that_has_the_term_never_proves_its_absence(corpus_of, answer):
    verdict = verify(answer, "我们要提供工作服吗？", corpus_of(CLEANING))

    assert ["两套工作服" in each.evidence.quote for each in verdict.findings if each.rule == "absence"] == [True]


@pytest.mark.parametrize(
    "question", ["我们是栖云，付款晚了怎么办？", "我们给净川付款晚了怎么办？", "我们（甲方）付款晚了怎么办？"]
)
def test_you_are_the_party_that_asks(rules_of, question):
    assert rules_of("你们逾期付款的，每日按欠款的万分之四支付违约金。", CLEANING, question=question) == set()
    assert "party" in rules_of("你们应自备清洁工具和耗材。", CLEANING, question=question)


def test_the_penalty_for_another_breach_does_not_answer_the_question(corpus_of):
    assert not verify("每次支付违约金500元。", "甲方逾期付款的违约金是多少？", corpus_of(CLEANING)).passed


def test_an_offer_of_help_asserts_nothing_and_cites_nothing(corpus_of):
    answer = "服务费为每月18,000元，甲方应于次月10日前支付。需要的话，我可以帮你起草一份付款通知。"

    verdict = verify(answer, "服务费是多少？", corpus_of(CLEANING))

    assert verdict.passed
    assert [(claim.status, bool(claim.citations)) for claim in verdict.claims] == [
        ("proven", True),
        ("no_assertion", False),
    ]


def test_a_held_answer_keeps_its_proven_claims_unless_its_conclusion_is_in_doubt(corpus_of):
    right, wrong = "服务费为每月18,000元，甲方应于次月10日前支付。", "甲方逾期付款的，每日按欠款的万分之九支付违约金。"

    assert verify(right + wrong, "服务费是多少？", corpus_of(CLEANING)).provisional == right + PLACEHOLDER
    assert verify(wrong + right, "逾期付款的违约金是多少？", corpus_of(CLEANING)).provisional is None


@pytest.mark.parametrize(
    ("source", "answer", "mended"),
    [
        ("第一条 王建国承担连带责任保证。", "王建国承担一般保证责任。", "王建国承担连带责任保证。"),
        ("第一条 定金为50万元。", "定金为人民币50元。", "定金为人民币50万元。"),
        ("| 项目 | 金额（万元） |\n|---|---|\n| 定金 | 50 |", "定金为80万元。", "定金为50万元。"),
    ],
)
def test_a_replacement_reads_rightly_and_keeps_its_currency(examined, source, answer, mended):
    [finding] = (each for each in examined(answer, source).findings if each.replacement)

    assert answer[: finding.start] + finding.replacement + answer[finding.end :] == mended


def test_an_item_stays_on_its_own_side_of_what_is_included(rules_of):
    source = "第一条 团费包含机票、住宿及门票，不包含签证费及小费。"

    assert rules_of("团费不包含签证费、小费。", source) == set()
    assert rules_of("团费不包含签证费、门票。", source) == {"negation"}


def test_the_askers_own_doubt_does_not_prove_an_absence(rules_of):
    assert "absence" in rules_of("是的，合同没有约定工作服。", CLEANING, question="合同是不是没有约定工作服？")


def test_a_rule_is_no_answer_where_the_asker_has_ruled_its_case_out(rules_of):
    loan = "第一条 逾期还款的，罚息利率上浮30%。\n第二条 挪用贷款的，罚息利率上浮80%。"

    assert "condition" in rules_of("罚息利率上浮80%。", loan, question="只是还晚了，没有挪用，罚息上浮多少？")
    assert rules_of("罚息利率上浮30%。", loan, question="只是还晚了，没有挪用，罚息上浮多少？") == set()


def test_a_list_has_the_items_that_an_amendment_adds(rules_of):
    rider = "保洁服务合同补充协议\n第一条 原合同第三条增加第（五）项：“泄露住客信息”。"
    answer = "甲方有权解除合同的情形有：连续三日缺勤；员工盗窃客人财物；擅自转包；营业执照被吊销。"

    assert rules_of(answer, CLEANING, rider, question=GROUNDS) == {"incomplete"}


def test_a_term_in_other_words_is_not_absent(rules_of):
    contract = f"{CLEANING}\n第七条 乙方不得向他人透露住客信息。"

    assert rules_of("合同没有保密方面的约定。", contract, question="有保密条款吗？") == {"absence"}
    assert rules_of("合同没有保密方面的约定。", CLEANING, question="有保密条款吗？") == set()


@pytest.mark.parametrize(
    "rider",
    [
        "往来函\n一、原合同第六条所载金额，应读作800元。",
        "保洁服务期限延长协议\n第一条 原合同第六条的违约金改为每次800元。",
    ],
)
def test_an_amendment_that_names_a_clause_changes_it_in_whatever_words(rules_of, rider):
    assert "amended" in rules_of("乙方逾期完成保洁的，每次支付违约金500元。", CLEANING, rider)
    assert rules_of("乙方逾期完成保洁的，每次支付违约金800元。", CLEANING, rider) == set()
