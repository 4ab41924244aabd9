import pytest
import time_machine
from django.core.files.uploadedfile import SimpleUploadedFile

from grounding.amendments.links import links_among
from grounding.amendments.models import StoredProfile
from grounding.amendments.workers import link_older_documents
from ingestion.models import Document
from tests.support.browser import serious_violations
from tests.support.cast import LOAN, RIGHT, work
from tests.support.tampering import assert_audit_passes

PARTIES = "甲方（出借人）：青岚资本有限公司\n乙方（借款人）：远舟物流有限公司\n"
FIRST = f"""借款合同补充协议（一）
{PARTIES}签订日期：2026年6月1日
第一条 原合同第三条修改为：“乙方逾期还款的，应当向甲方支付违约金30万元。”
第二条 乙方应当于每季度末向甲方提交财务报表。
"""
SECOND = f"""借款合同补充协议（二）
{PARTIES}签订日期：2026年9月1日
第一条 违约金由30万元调整为35万元。
"""
UNTITLED = "双方商定\n第一条 原合同第三条修改为：“乙方逾期还款的，应当向甲方支付违约金30万元。”\n"
OLD_PENALTY = "乙方逾期还款的，应当向甲方支付违约金20万元。"


def push(firm, name, text, **fields):
    reply = firm.api.client.post("/api/v1/documents/", {"file": SimpleUploadedFile(name, text.encode()), **fields})
    work()
    return reply.json().get("id", reply)


def amends(firm, document):
    return firm.api.get(f"documents/{document}/").json()["amends"]


def seal(firm, *documents):
    return firm.api.post("snapshots/", {"documents": list(documents)}).json()["id"]


def status(firm, snapshot, answer=OLD_PENALTY, **body):
    return firm.api.verify(snapshot, answer, **body)["status"]


def correct(firm, document, action, role="admin", **fields):
    return firm.login(role).post(firm.url("document-amendments", document), {"action": action, **fields})


def affected(firm, document):
    return [
        row[0].pk.hex for row in firm.login("admin").get(firm.url("impact"), {"document": document}).context["rows"]
    ]


@pytest.fixture
def loan(firm, snapshot):
    return str(firm.project.documents.get().pk)


@pytest.mark.parametrize("order", [(0, 1, 2), (2, 1, 0)])
def test_an_amendment_finds_its_own_contract_whichever_comes_first(firm, stranger, order):
    push(stranger, "loan.txt", LOAN)
    texts = [LOAN, LOAN.replace("远舟物流", "白鹭航运"), FIRST]
    ids = {index: push(firm, "合同.txt", texts[index]) for index in order}
    assert [amends(firm, ids[index]) for index in range(3)] == [None, None, ids[0]]
    assert firm.project.documents.in_force().count() == 3
    assert_audit_passes()


LAW = "索道法\n（2011年3月2日通过）\n第一条 索道应当每年检验一次。\n第二条 索道停运的，应当提前三十日公告。"
DECISION = "关于修改《索道法》的决定\n（2016年4月8日通过）\n一、将第二条中的“三十日”修改为“六十日”。"


@pytest.mark.parametrize("order", [(LAW, DECISION), (DECISION, LAW)])
def test_a_decision_reaches_a_snapshot_that_has_only_its_statute(firm, order):
    ids = {text: push(firm, f"{len(text)}.txt", text) for text in order}
    assert amends(firm, ids[DECISION]) == ids[LAW]
    snapshot = seal(firm, ids[LAW])
    assert status(firm, snapshot, "索道停运的，应当提前三十日公告。") == "pending_review"
    assert status(firm, snapshot, "索道应当每年检验一次。") == "released"


def test_a_decision_is_not_linked_to_a_text_that_has_its_changes(firm):
    push(firm, "law.txt", LAW.replace("通过", "通过 2016年4月8日修正").replace("三十", "六十"))
    assert amends(firm, push(firm, "decision.txt", DECISION)) is None


def test_an_amendment_outdates_answers_on_the_snapshot_that_lacks_it(firm, snapshot, loan):
    released, untouched = (firm.api.verify(snapshot, answer) for answer in (OLD_PENALTY, RIGHT))
    assert (released["status"], untouched["status"]) == ("released", "released")
    first = push(firm, "first.txt", FIRST)
    assert affected(firm, first) == [released["id"].replace("-", "")]
    held = firm.api.verify(snapshot, OLD_PENALTY, question="违约金是多少？")
    assert "was amended by first.txt" in held["findings"][0]["message"]
    assert status(firm, snapshot, historical=True) == "released"

    firm.login("admin").post(firm.url("document-standing", first), {"action": "withdraw"})
    assert affected(firm, loan) == []


def test_a_senders_link_is_obeyed_and_only_an_admin_overrules_it(firm, stranger, loan):
    other = push(firm, "other.txt", LOAN.replace("远舟物流", "白鹭航运").replace("20万", "8万"))
    assert push(stranger, "note.txt", UNTITLED, amends=loan).status_code == 404
    note = push(firm, "note.txt", UNTITLED, amends=loan)
    assert amends(firm, note) == loan
    both = seal(firm, loan, note)
    assert status(firm, both) == "pending_review"

    assert correct(firm, note, "unlink", role="partner").status_code == 403
    correct(firm, note, "link", amended=other)
    assert push(firm, "note.txt", UNTITLED, amends=loan) == note
    assert amends(firm, note) == other
    assert status(firm, both, question="逾期还款的违约金是多少？") == "released"
    assert firm.actions().count("document.linked") == 2


def test_a_link_that_an_admin_removed_stays_away_and_cannot_run_in_a_circle(firm, snapshot, loan):
    first = push(firm, "first.txt", FIRST)
    correct(firm, loan, "link", amended=first)
    assert amends(firm, loan) is None
    correct(firm, first, "unlink")
    push(firm, "copy.txt", LOAN + "\n")
    assert (amends(firm, first), status(firm, snapshot)) == (None, "released")
    correct(firm, first, "find")
    assert amends(firm, first) is not None


def test_a_provision_reads_as_amended_through_a_chain_and_search_says_so(firm, loan):
    second, first = push(firm, "second.txt", SECOND), push(firm, "first.txt", FIRST)
    snapshot = seal(firm, loan, first, second)
    path = f"snapshots/{snapshot}/documents/{loan}/consolidated/"
    [provision] = firm.api.get(path, article="第3条").json()["provisions"]
    assert provision["text"] == "第三条 违约责任\n乙方逾期还款的，应当向甲方支付违约金35万元。"
    assert OLD_PENALTY in provision["sealed"]["text"]
    assert list(dict.fromkeys(change["by"]["document"] for change in provision["changes"])) == [first, second]
    assert "财务报表" in firm.api.get(path).json()["provisions"][-1]["text"]
    assert firm.api.get(path, article="9").json()["code"] == "article_not_found"

    hits = firm.api.get(f"snapshots/{snapshot}/search/", q="违约金", limit=30).json()["results"]
    assert {(hit["document"], hit["article"]) for hit in hits if hit["amended"]} == {
        (loan, "第三条"),
        (first, "第一条"),
    }


def test_anyone_reads_the_consolidated_contract_and_an_admin_corrects_a_link(firm, loan, page_for):
    push(firm, "first.txt", FIRST)
    page = page_for("auditor")
    page.goto(firm.url("document", loan))
    page.get_by_role("link", name="Read the contract as amended").click()
    page.wait_for_url("**/consolidated/")
    assert "20万元" in page.locator("del").inner_text()
    assert "30万元" in page.locator("ins").first.inner_text()
    assert serious_violations(page) == []

    note = push(firm, "note.txt", "补充协议\n第一条 利息另行商定。")
    page = page_for("admin")
    page.goto(firm.url("document", note))
    page.get_by_label("Search by name or number").fill("loan")
    page.locator("#amended option", has_text="first.txt").wait_for(state="detached")
    page.get_by_label("The document that it amends").select_option(loan)
    page.get_by_role("button", name="It amends this one").click()
    page.get_by_text("Stated by an admin").wait_for()
    assert amends(firm, note) == loan


def test_documents_from_before_an_upgrade_are_linked_and_a_purge_erases_their_profiles(firm, snapshot, loan):
    first = push(firm, "first.txt", FIRST)
    StoredProfile.objects.all().delete()
    Document.objects.update(amends=None)
    link_older_documents()
    assert amends(firm, first) == loan

    firm.login("admin").post(firm.url("document-purge", first), {"understood": "on"})
    assert StoredProfile.objects.count() == 1
    assert "30万元" not in firm.login("counsel").get(firm.url("document-consolidated", loan)).text
    assert status(firm, snapshot) == "released"


def test_a_stated_link_holds_for_copies_and_outlives_a_purged_version(firm, loan):
    newer = push(firm, "loan.txt", LOAN.replace("500万", "600万"))
    note, copy = push(firm, "note.txt", UNTITLED, amends=newer), push(firm, "copy.txt", LOAN)
    assert links_among([copy, note]) == {note: (copy,)}
    firm.login("admin").post(firm.url("document-purge", newer), {"understood": "on"})
    assert amends(firm, note) == loan


@pytest.mark.parametrize("article", ["2.1", "第2.1条"])
def test_a_clause_inside_an_article_gives_that_article(firm, article):
    lease = push(
        firm, "lease.txt", "租赁合同\n第一条 租期为三年。\n第二条 费用\n2.1 月租金为900元。\n2.2 押金为800元。"
    )
    path = f"snapshots/{seal(firm, lease)}/documents/{lease}/consolidated/"
    [provision] = firm.api.get(path, article=article).json()["provisions"]
    assert provision["text"].startswith("第二条 费用")
    assert firm.api.get(path, article="2.3").json()["code"] == "article_not_found"


def as_it_reads(firm, snapshot, document):
    provisions = firm.api.get(f"snapshots/{snapshot}/documents/{document}/consolidated/").json()["provisions"]
    return [provision["text"] for provision in provisions if provision["changes"]]


def test_a_change_is_listed_but_not_made_until_its_day_comes(firm, snapshot, loan):
    later = f"""借款合同补充协议（二）
{PARTIES}签订日期：2026年9月1日
第一条 自2090年1月1日起，违约金由30万元调整为35万元。
"""
    push(firm, "first.txt", FIRST)
    push(firm, "later.txt", later)
    assert as_it_reads(firm, snapshot, loan)[0].endswith("违约金30万元。")
    assert "Not yet in force" in firm.login("counsel").get(firm.url("document-consolidated", loan)).text
    with time_machine.travel("2090-01-02"):
        assert as_it_reads(firm, snapshot, loan)[0].endswith("违约金35万元。")


@pytest.mark.parametrize(
    ("announced", "term"),
    [
        ("原合同增加一条：{}", "乙方应当为抵押车辆投保机动车损失保险。"),
        ("原合同第四条后新增一条：“{}”", "乙方应当为抵押车辆投保机动车损失保险。"),
        ("{}", "乙方应当向甲方提交下列文件的副本：年度审计报告。"),
    ],
)
def test_an_added_term_reads_without_the_words_that_announce_it(firm, snapshot, loan, announced, term):
    push(firm, "first.txt", f"借款合同补充协议\n{PARTIES}第一条 {announced.format(term)}\n")
    assert as_it_reads(firm, snapshot, loan) == [term]
