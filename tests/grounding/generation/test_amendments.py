"""A contract is read as amended, even where a request names only the contract."""

import json

import pytest

from tests.support.cast import LOAN, work

AMENDMENT = (
    "借款合同补充协议\n出借人（甲方）：青岚资本有限公司\n借款人（乙方）：远舟物流有限公司\n"
    "双方就《借款合同》达成如下补充协议：\n第一条 原合同约定的违约金由20万元调整为35万元。\n"
)


@pytest.fixture
def amended(firm):
    return firm.api.seal(a_loan=LOAN, b_amendment=AMENDMENT)


def test_an_extraction_is_shown_the_amendment_and_releases_the_new_value(llm, firm, amended, documents_in, template_of):
    llm.says(penalty="35万元")
    body = {"snapshot": amended, "template": template_of("penalty"), "documents": documents_in(amended)[:1]}
    batch = firm.api.post("batches/", body).json()
    work()
    lines = list(llm.asks[0].lines.values())
    old = next(at for at, line in enumerate(lines) if "支付违约金20万元" in line)
    assert "调整为35万元" in lines[old + 1]
    [field] = json.loads(firm.api.get(f"batches/{batch['id']}/results.json").content)["documents"][0]["fields"]
    assert (field["status"], field["value"]) == ("released", "35万元")
    assert "b_amendment.txt" in firm.api.get(f"batches/{batch['id']}/results.csv").content.decode()


@pytest.mark.parametrize("quote", ["支付违约金20万元", "由20万元"])
def test_an_extracted_old_value_is_held(llm, amended, extract, template_of, quote):
    llm.says(penalty=quote)
    assert extract(amended, template_of("penalty"))["fields"]["penalty"]["status"] == "pending_review"


def test_an_llm_is_shown_the_amendment_and_its_old_answer_is_held(llm, amended, ask, documents_in):
    llm.answers("乙方逾期还款的，应当向甲方支付违约金20万元。", "支付违约金20万元")
    run = ask(amended, "逾期还款的违约金是多少？", documents=documents_in(amended)[:1])
    assert "调整为35万元" in llm.asks[0].prompt
    assert (run["status"], run["answer"]) == ("pending_review", None)


def test_a_quotation_gives_the_amended_term(amended, ask, documents_in):
    run = ask(amended, "逾期还款的违约金是多少？", documents=documents_in(amended)[:1])
    assert run["status"] == "released"
    assert "支付违约金35万元" in run["answer"] and "支付违约金20万元" not in run["answer"]


STORE = """冷库租赁合同
甲方：青岚置业有限公司
乙方：远舟物流有限公司
签订日期：2025年3月10日
第一条 解除
1.1 乙方拖欠租金超过30日的，甲方有权解除合同。
1.2 乙方提前退租的，应提前90日书面通知甲方。
第二条 争议解决
因本合同发生的争议，提交苏州仲裁委员会仲裁。
"""
RIDER = """《冷库租赁合同》补充协议
甲方：青岚置业有限公司
乙方：远舟物流有限公司
一、原合同第二条修改为：“因本合同发生的争议，由苏州市相城区人民法院管辖。”
签订日期：2025年12月8日
"""


@pytest.mark.parametrize(
    ("name", "quote", "status"),
    [
        ("signed_on", "2025年3月10日", "released"),
        ("signed_on", "2025年12月8日", "pending_review"),
        ("disputes", "由苏州市相城区人民法院管辖", "released"),
        ("disputes", "提交苏州仲裁委员会仲裁", "pending_review"),
        ("termination", "乙方提前退租的", "released"),
    ],
)
def test_an_amendment_gives_a_contract_its_changes_and_not_its_own_date(
    llm, firm, extract, template_of, name, quote, status
):
    llm.says(**{name: quote})
    run = extract(firm.api.seal(a_store=STORE, b_rider=RIDER), template_of(name, shipped="contract"))
    assert [field["status"] for field in run["fields"].values()] == [status]
