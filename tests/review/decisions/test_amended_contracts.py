"""A run that names only a contract is read with that contract's amendments, by the verifier and by its reviewers."""

import pytest

from grounding.verifier import RULES
from review.configuration import reason_codes, suggested_reason
from review.models import Suspension
from tests.support.cast import LOAN, WRONG
from tests.support.desk import Desk, task_of

pytestmark = pytest.mark.django_db
CHANGE = "原合同第三条约定的违约金由20万元调整为15万元。"
AMENDMENT = f"""借款合同补充协议
甲方（出借人）：青岚资本有限公司
乙方（借款人）：远舟物流有限公司
双方就《借款合同》（下称“原合同”）达成如下补充协议：
第一条 {CHANGE}
"""
STORAGE = "保管合同\n第一条 保管人遗失保管物的，应当支付违约金600元。"


@pytest.fixture
def library(firm):
    return firm.api.seal(loan=LOAN, amendment=AMENDMENT, storage=STORAGE)


@pytest.fixture
def ids(firm, library):
    return {name.removesuffix(".txt"): str(pk) for name, pk in firm.project.documents.values_list("name", "pk")}


@pytest.fixture
def outdated(firm, library, ids):
    return firm.api.verify(library, "乙方逾期还款的，应当向甲方支付违约金20万元。", documents=[ids["loan"]])


def test_the_amendment_is_shown_and_searched_and_another_contract_is_not(firm, outdated, ids):
    desk = Desk(firm, "counsel", outdated)
    assert desk.shown("source")["document"].name == "amendment.txt"
    hits = desk.client.get(f"{desk.url}search/", {"q": "违约金"}).content.decode()
    assert {name for name in ids if f"{name}.txt" in hits} == {"loan", "amendment"}
    other = desk.client.get(f"{desk.url}source/", {"document": ids["storage"], "start": 0, "end": 4})
    assert "not among this run" in other.content.decode()


def test_a_reviewer_cites_the_amendment(firm, library, ids, reread):
    run = firm.api.verify(library, WRONG, documents=[ids["loan"]])
    start = AMENDMENT.index(CHANGE)
    desk = Desk(firm, "counsel", run).take("500元")
    desk.rule("cite", "500元", place=f"{ids['amendment']}:{start}:{start + len(CHANGE)}").sign()
    Desk(firm, "counsel2", run).sign()
    assert CHANGE in [citation["quote"] for citation in reread(run)["claims"][0]["citations"]]


def test_a_suspended_amendment_stops_runs_on_its_contract(firm, library, outdated, ids):
    Suspension.objects.create(
        project=firm.project,
        task=task_of(outdated),
        document_id=ids["amendment"],
        reason="印章存疑",
        ordered_by=firm.users["partner"],
    )
    replies = [
        firm.api.post("verifications/", {"snapshot": library, "answer": WRONG, "documents": [ids[name]]})
        for name in ("loan", "storage")
    ]
    assert [reply.status_code for reply in replies] == [409, 202]


def test_rejections_on_a_contract_and_on_its_amendment_are_one_row(firm, library, outdated, ids):
    for run in (outdated, firm.api.verify(library, WRONG, documents=[ids["loan"]])):
        Desk(firm, "counsel", run).reject()
    assert firm.project.tasks.get(level=3).document.name == "loan.txt"


def test_a_code_is_suggested_for_amended_text_and_for_every_other_fault_of_an_answer(firm, outdated):
    assert Desk(firm, "counsel", outdated).shown("suggested") == "R5"
    codes, not_faults = reason_codes(firm.project.pk), {"custom", "rule_error", "sign_off", "too_long", "unchecked"}
    assert {rule for rule in RULES if not suggested_reason(codes, [rule])} == not_faults
