import io
import re
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from ingestion.documents.intake import read_document
from tests.support.cast import LOAN, RIGHT, work
from tests.support.tampering import alerts_to, assert_audit_passes

RAISED = LOAN.replace("500万", "600万")
UNCHANGED = "因本合同发生的争议，提交上海仲裁委员会仲裁。"


def push(firm, name, text, **fields):
    reply = firm.api.client.post("/api/v1/documents/", {"file": SimpleUploadedFile(name, text.encode()), **fields})
    work()
    return reply.json().get("id", reply)


def act(firm, document, action, **fields):
    return firm.login("admin").post(firm.url("document-standing", document), {"action": action, **fields}, follow=False)


def status(firm, snapshot, answer=RIGHT, **body):
    return firm.api.verify(snapshot, answer, **body)["status"]


@pytest.fixture
def loan(firm, snapshot):
    return firm.project.documents.get().pk


def test_a_new_version_holds_answers_on_its_changed_text_even_on_the_old_snapshot(firm, snapshot, loan):
    new = push(firm, "loan.txt", RAISED)
    old = firm.api.get(f"documents/{loan}/").json()
    assert (old["standing"], old["superseded_by"]) == ("superseded", new)
    held = firm.api.verify(snapshot, RIGHT)
    assert (held["status"], [finding["rule"] for finding in held["findings"]]) == ("pending_review", ["standing"])
    assert status(firm, snapshot, UNCHANGED) == "released"
    assert status(firm, snapshot, historical=True) == "released"
    assert "was taken for a version" in alerts_to(firm)[0]

    act(firm, loan, "undo")
    assert status(firm, snapshot, question="借款金额是多少？") == "released"
    assert_audit_passes()


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("loan.txt", "租赁合同\n第一条 月租金为8000元。"),
        ("loan.txt", RAISED.replace("远舟物流", "白鹭航运")),
        ("loan-2027.txt", RAISED),
    ],
    ids=["unrelated namesake", "same form, other borrower", "other edition, other name"],
)
def test_what_may_be_no_version_holds_nothing_until_an_admin_says_so(firm, snapshot, loan, name, text):
    new = push(firm, name, text)
    assert status(firm, snapshot) == "released"
    assert "may be another version of loan.txt" in alerts_to(firm)[0]
    assert "This one supersedes it" in firm.login("admin").get(firm.url("document-standing", new)).text

    act(firm, new, "supersedes", other=loan)
    assert status(firm, snapshot) == "pending_review"
    assert firm.api.get(f"documents/{new}/").json()["resembles"] is None


def test_an_earlier_edition_that_arrives_later_supersedes_nothing(firm):
    push(firm, "law.txt", "示例法\n2023年12月29日修订\n第一条 股东应当在五年内足额缴纳所认缴的出资。")
    push(firm, "law.txt", "示例法\n2018年10月26日修正\n第一条 股东应当按期足额缴纳所认缴的出资。")
    assert [document.standing for document in firm.project.documents.all()] == ["current", "current"]
    assert firm.project.documents.exclude(resembles=None).count() == 1


def test_editions_that_come_in_one_zip_both_stay_in_force(firm):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("2026/loan.txt", LOAN)
        archive.writestr("2027/loan.txt", RAISED)
    firm.api.upload("loans.zip", packed.getvalue())
    work()
    assert [document.standing for document in firm.project.documents.all()] == ["current", "current"]


def test_the_same_text_in_other_bytes_holds_nothing_and_alerts_no_one(firm, snapshot, loan):
    new = push(firm, "loan.txt", LOAN.replace("\n", "\r\n"))
    old, new = (firm.api.get(f"documents/{pk}/").json() for pk in (loan, new))
    assert (old["sha256"] != new["sha256"], old["text_sha256"]) == (True, new["text_sha256"])
    assert (status(firm, snapshot), alerts_to(firm)) == ("released", [])


def test_the_later_arrival_wins_whichever_is_read_first(firm):
    first, second = (firm.api.upload("loan.txt", text).json()["id"] for text in (LOAN, RAISED))
    read_document(second)
    read_document(first)
    assert firm.api.get(f"documents/{first}/").json()["superseded_by"] == second


def test_a_sender_may_say_what_a_file_replaces_but_only_among_its_own(firm, stranger, snapshot, loan):
    assert push(stranger, "new.txt", RAISED, replaces=loan).status_code == 404
    act(firm, loan, "type", document_type="contract")
    new = push(firm, "rewritten.txt", "新合同\n第一条 双方另行约定。", replaces=loan)
    assert status(firm, snapshot) == "pending_review"
    assert firm.api.get(f"documents/{new}/").json()["type"] == "contract"


def test_versions_cannot_run_in_a_circle(firm, snapshot, loan):
    new = push(firm, "loan.txt", RAISED)
    act(firm, loan, "supersedes", other=new)
    assert firm.api.get(f"documents/{new}/").json()["standing"] == "current"


def test_a_withdrawn_document_backs_only_historical_answers_and_enters_no_snapshot(firm, snapshot, loan):
    act(firm, loan, "withdraw")
    assert (status(firm, snapshot), status(firm, snapshot, historical=True)) == ("pending_review", "released")
    assert firm.api.post("snapshots/", {"documents": [str(loan)]}).json()["code"] == "document_withdrawn"
    act(firm, loan, "reinstate")
    assert status(firm, snapshot, UNCHANGED) == "released"


def test_withdrawing_the_newest_version_takes_the_old_ones_with_it(firm, snapshot, loan):
    act(firm, push(firm, "loan.txt", RAISED), "withdraw")
    assert status(firm, snapshot, UNCHANGED) == "pending_review"


def test_only_admins_change_standing(firm, stranger, snapshot, loan):
    page = firm.url("document-standing", loan)
    assert "Withdraw the document" not in firm.login("partner").get(page).text
    assert firm.login("partner").post(page, {"action": "withdraw"}).status_code == 403
    assert (
        stranger.login("admin").post(stranger.url("document-standing", loan), {"action": "withdraw"}).status_code == 404
    )


def test_two_snapshots_are_compared_by_document_and_by_article(firm):
    lease, notice = "租赁合同\n第一条 月租金为8000元。", "通知\n第一条 春节放假七天。"
    firm.api.seal(loan=LOAN, lease=lease, notice=notice, old="旧章程\n第一条 废止。")
    after = firm.api.seal(loan2027=RAISED, lease=lease + "\n", notice=notice, new="Terms\n1. None apply.")
    loan = firm.project.documents.get(name="loan2027.txt")
    page = firm.login("auditor").get(firm.url("snapshot-changes", after), {"document": loan.pk})
    assert sorted(change.label for change in page.context["changes"]) == [
        "Content changed",
        "Newly added",
        "Removed",
        "Same text, other bytes",
    ]
    assert page.context["shared"] == 1
    assert [row["difference"].new.article for row in page.context["rows"]] == ["第一条"]
    assert '<mark class="deleted">500</mark>' in page.text
    assert '<mark class="inserted">600</mark>' in page.text


LEASE = """房屋租赁合同
甲方（出租人）：青岚置业有限公司
乙方（承租人）：远舟物流有限公司
第一条 租赁物
甲方将位于临江路18号的仓库出租给乙方。
第二条 租金
月租金为8000元，于每月五日前支付。
第三条 争议解决
因本合同发生的争议，提交上海仲裁委员会仲裁。
"""
OTHER_LEASE = LEASE.replace("临江路18号的仓库", "望湖街的办公楼").replace("8000", "20000")


def standings(firm):
    return [document.standing for document in firm.project.documents.order_by("created_at")]


def test_a_second_contract_under_one_name_retires_nothing_and_each_gets_its_own_versions(firm):
    first, second = push(firm, "合同.txt", LEASE), push(firm, "合同.txt", OTHER_LEASE)
    assert standings(firm) == ["current", "current"]
    assert "Another version?" in firm.login("admin").get(firm.url("documents")).text
    raised = push(firm, "合同.txt", LEASE.replace("8000", "9000"))
    assert [firm.api.get(f"documents/{pk}/").json()["superseded_by"] for pk in (first, second)] == [raised, None]


def test_uploading_an_old_version_again_goes_back_to_it(firm, snapshot, loan):
    push(firm, "loan.txt", RAISED)
    push(firm, "loan.txt", LOAN.replace("500万", "700万"))
    assert push(firm, "loan.txt", LOAN) == str(loan)
    assert standings(firm) == ["superseded", "superseded", "current"]

    def upload(*others):
        files = [SimpleUploadedFile("loan.txt", LOAN.encode()), *others]
        form = {"source": firm.source.pk, "files": files}
        return firm.login("admin").post(firm.url("documents"), form, follow=True).text

    assert "Already here, and not in force: loan.txt" in upload(SimpleUploadedFile("lease.txt", LEASE.encode()))
    assert "is in force again" in upload()
    assert standings(firm) == ["current", "superseded", "superseded", "current"]
    assert status(firm, snapshot) == "released"
    assert_audit_passes()


def test_purging_the_newest_version_leaves_the_old_one_out_of_force_until_an_admin_says_so(firm, snapshot, loan):
    new = push(firm, "loan.txt", RAISED)
    firm.login("admin").post(firm.url("document-purge", new), {"understood": "on"})
    assert standings(firm) == ["withdrawn", "purged"]
    assert status(firm, snapshot) == "pending_review"
    act(firm, loan, "reinstate")
    assert status(firm, snapshot, UNCHANGED) == "released"
    assert_audit_passes()


def test_a_withdrawals_link_lists_the_answers_on_the_versions_that_it_took_along(firm, snapshot, loan):
    run = firm.api.verify(snapshot, UNCHANGED)["id"]
    act(firm, new := push(firm, "loan.txt", RAISED), "withdraw")
    admin = firm.login("admin")
    links = re.findall(r'href="([^"]+)">Affected answers', admin.get(firm.url("document-standing", new)).text)
    assert [run in admin.get(link).text for link in links] == [True, True]
