import pytest

from grounding.verifier import MemoryCorpus, Policy, Source, Submission
from grounding.verifier.provers.builtin.examination import examine


def service(customer, number, fee, notice=30):
    return f"""技术服务合同
合同编号：{number}
甲方：{customer}
乙方：杭州栈桥云计算有限公司
第一条 乙方为甲方提供云主机运维服务。
第二条 年服务费为{fee}元，甲方应于收到发票后20日内支付。
第三条 任何一方解除合同，应提前{notice}日书面通知对方。"""


CUSTOMERS = [
    service("上海锐翎科技有限公司", "ZQ-2025-001", "81,000"),
    service("北京锐翎科技有限公司", "ZQ-2025-002", "82,000"),
    service("成都锐翎物流有限公司", "ZQ-2025-003", "83,000"),
    service("深圳市鼎盛电子有限公司", "ZQ-2025-004", "84,000"),
    service("澄屿实业（苏州）有限公司", "ZQ-2025-005", "85,000"),
]
BRANDS = [first + second for first in "珩骁琨翊" for second in "泓崧珀岱棠沣澍昶楠烨漪璟"]
CROWD = [service(f"南京{brand}贸易有限公司", f"ZQ-2024-{at:03}", f"{at + 1}0,500") for at, brand in enumerate(BRANDS)]


@pytest.fixture(scope="module", params=[CUSTOMERS, CUSTOMERS + CROWD], ids=["few", "many"])
def findings_of(request, corpus_of):
    corpus = corpus_of(*request.param)
    return lambda question, answer, earlier=(): (
        examine(Submission(answer, question, corpus, earlier=earlier), Policy()).findings
    )


@pytest.mark.parametrize(
    ("name", "place"),
    [
        ("上海锐翎科技有限公司", 0),
        ("北京锐翎", 1),
        ("北京的锐翎科技", 1),
        ("锐翎物流", 2),
        ("鼎盛", 3),
        ("深圳鼎盛电子", 3),
        ("澄屿公司", 4),
        ("ZQ-2025-003号合同", 2),
        ("合同zq-2025-005", 4),
        ("栈桥和鼎盛电子签的合同", 3),
    ],
)
def test_a_fee_comes_only_from_the_named_contract(findings_of, name, place):
    question = f"{name}的年服务费是多少？"
    assert not findings_of(question, f"年服务费为8{place + 1},000元。")
    wrong = findings_of(question, f"年服务费为8{(place + 1) % 5 + 1},000元。")
    assert wrong
    assert {each.evidence.source for each in wrong if each.evidence} == {f"source-{place}"}


@pytest.mark.parametrize(
    "question", ["年服务费是多少？", "锐翎科技的年服务费是多少？", "栈桥的技术服务合同年费多少？", ""]
)
def test_several_that_fit_and_differ_are_not_chosen_between(findings_of, question):
    assert any(each.rule == "disagreement" and each.final for each in findings_of(question, "年服务费为81,000元。"))


def test_several_that_agree_answer_together(findings_of):
    assert not findings_of("服务费什么时候付？", "甲方应于收到发票后20日内支付。")


def test_one_that_differs_among_many_is_found(held_by):
    odd = service("南京远岫贸易有限公司", "ZQ-2024-999", "9,000", notice=90)
    answer = "任何一方解除合同，应提前30日书面通知对方。"
    assert held_by("解约要提前多久通知？", answer, *CROWD, odd) == {"disagreement"}


@pytest.mark.parametrize("name", ["广州锐翎科技有限公司", "武汉青禾食品有限公司", "ZQ-2025-777号合同"])
def test_a_party_that_no_contract_has_gets_nobody_elses_term(findings_of, name):
    findings = findings_of(f"{name}什么时候付服务费？", "甲方应于收到发票后20日内支付。")
    assert "other_matter" in {each.rule for each in findings}


def test_each_claim_of_a_comparison_rests_on_its_own_contract(findings_of):
    question = "鼎盛电子和锐翎物流的年服务费各是多少？"
    assert not findings_of(question, "鼎盛电子的年服务费为84,000元。锐翎物流的年服务费为83,000元。")
    assert findings_of(question, "鼎盛电子的年服务费为83,000元。锐翎物流的年服务费为84,000元。")
    assert findings_of(question, "鼎盛电子的年服务费为83,000元，锐翎物流的年服务费为84,000元。")


def test_a_follow_up_is_about_the_matter_last_named(findings_of):
    earlier = ["锐翎物流的合同怎么解除？", "鼎盛电子呢？"]
    assert not findings_of("年服务费呢？", "年服务费为84,000元。", earlier)
    assert findings_of("年服务费呢？", "年服务费为83,000元。", earlier)


def lease(premises, rent, more=""):
    return f"""房屋租赁合同
出租人：宁波甬泰置业有限公司
承租人：宁波远帆贸易有限公司
第一条 出租人将位于{premises}的房屋出租给承租人。
第二条 月租金为{rent}元。{more}"""


LEASES = (
    lease("海曙区柳汀街8号A座", "9,000", "\n第三条 承租人不得在房屋内饲养宠物或者存放危险品。"),
    lease("鄞州区天童路66号B座", "7,000"),
)


@pytest.mark.parametrize(
    ("question", "answer", "rules"),
    [
        ("天童路那套的月租金是多少？", "月租金为7,000元。", set()),
        ("A座的月租金是多少？", "月租金为9,000元。", set()),
        ("甬泰的月租金是多少？", "月租金为9,000元。", {"disagreement"}),
        ("天童路那套能养宠物吗？", "承租人不得在房屋内饲养宠物或者存放危险品。", {"other_matter"}),
    ],
)
def test_two_leases_between_the_same_parties_are_told_apart_by_their_premises(held_by, question, answer, rules):
    assert held_by(question, answer, *LEASES) == rules


def test_an_amendment_that_fits_two_contracts_settles_neither(held_by):
    rider = (
        "房屋租赁合同补充协议\n出租人：宁波甬泰置业有限公司\n承租人：宁波远帆贸易有限公司\n一、月租金调整为9,900元。"
    )
    for rent in ("9,000", "9,900"):
        assert held_by("A座的月租金是多少？", f"月租金为{rent}元。", *LEASES, rider) == {"amended"}


def hire(name, pay):
    return f"""EMPLOYMENT AGREEMENT
This Agreement is between Larkspur Foods Ltd ("Employer") and {name} ("Employee").
1. Salary. Employee's salary is ${pay} a year."""


@pytest.mark.parametrize("name", ["Priya Raman", "Priya", "Ms Raman"])
def test_english_names(rules_of, name):
    texts = hire("Priya Raman", "90,000"), hire("Owen Tull", "70,000")
    assert not rules_of("The salary is $90,000 a year.", *texts, question=f"What is {name}'s salary?")
    assert rules_of("The salary is $70,000 a year.", *texts, question=f"What is {name}'s salary?")


def test_a_person_with_no_contract_gets_nobody_elses_pay(held_by):
    contract = "劳动合同\n用人单位：宁波远帆贸易有限公司\n劳动者：周岚\n第一条 劳动者月工资为9,000元。"
    assert held_by("王芳的月工资是多少？", "月工资为9,000元。", contract) == {"other_matter"}
    assert held_by("周岚的月工资是多少？", "月工资为9,000元。", contract) == set()


def test_the_laws_limit_is_not_a_contracts_term(held_by):
    contract = "聘用合同\n用人单位：宁波远帆贸易有限公司\n劳动者：周岚\n第一条 劳动者月工资为9,000元。"
    law = "船员用工法\n第一条 见习期限为六个月。"
    assert held_by("周岚的见习期限是多久？", "见习期限为六个月。", contract, law) == {"other_matter"}


def test_an_english_name_may_be_shortened_to_the_word_after_its_city(rules_of):
    contract = """SUPPLY AGREEMENT
This Agreement is between Ningbo Hailun Tools Co., Ltd. ("Seller") and Orrin Books Inc. ("Buyer").
1. Seller shall insure the goods."""
    assert not rules_of("Hailun shall insure the goods.", contract)


def test_two_copies_of_one_law_are_one_source():
    law = "船舶登记法\n第一条 申请人应当在三十日内办理登记。\n第二条 申请人应当在十日内办理变更登记。"
    corpus = MemoryCorpus([Source.from_text("a", law), Source.from_text("b", law + "\n")])
    assert not examine(Submission("申请人应当在三十日内办理登记。", "多久内办理登记？", corpus), Policy()).findings
