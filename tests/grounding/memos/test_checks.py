"""Checks through the API and the pages."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from compliance.purge import purge_document
from grounding.memos import work as memo_work
from grounding.memos.models import Check
from ingestion.documents.versions import withdraw_document
from review.models import Task
from tests.grounding.memos.samples import MEMO, comments_in
from tests.ingestion.reading.builders import docx, paragraph
from tests.support.browser import serious_violations
from tests.support.cast import work

TEXT = "\n".join(MEMO)


def checked(firm, snapshot, text=TEXT, **body):
    response = firm.api.post("checks/", {"snapshot": snapshot, "text": text, **body})
    assert response.status_code == 202, response.json()
    work()
    return firm.api.get(f"checks/{response.json()['id']}/").json()


def upload(firm, snapshot, name, data):
    return firm.api.client.post("/api/v1/checks/", {"snapshot": snapshot, "file": SimpleUploadedFile(name, data)})


def test_a_memo_gets_comments_that_quote_the_source_and_opens_no_task(firm, library):
    check = checked(firm, library)
    assert (check["status"], check["done"], check["runs"]) == ("done", check["total"], None)
    assert [check["text"][each["start"] : each["end"]] for each in check["comments"]] == ["人民币24,000元", "第三条"]
    assert "42,000元" in check["comments"][0]["passage"]["quote"]
    assert [each["words"] for each in check["unchecked"]] == ["45日"]
    assert not Task.objects.exists()
    assert firm.actions()[-2:] == ["check.submitted", "check.finished"]
    assert [each["id"] for each in firm.api.get("checks/").json()["results"]] == [check["id"]]


def test_a_word_file_comes_back_with_the_comments(firm, library):
    check_id = upload(firm, library, "备忘录.docx", docx(*map(paragraph, MEMO))).json()["id"]
    assert firm.api.get(f"checks/{check_id}/docx/").status_code == 409
    work()
    [(words, text), _] = comments_in(firm.api.get(f"checks/{check_id}/docx/").content)
    assert words == "人民币24,000元"
    assert text.startswith("【有误】") and "《冷库租赁合同》第二条" in text
    assert comments_in(firm.api.get(f"checks/{check_id}/docx/", language="en").content)[0][1].startswith("Error")


def test_errors_go_to_review_when_asked(firm, library):
    check = checked(firm, library, open_tasks=True)
    assert [firm.api.get(f"runs/{run}/").json()["status"] for run in check["runs"]] == ["pending_review"] * 2
    assert Task.objects.count() == 2


def test_a_long_memo_is_checked_in_turns_and_shows_its_progress(firm, library, monkeypatch):
    monkeypatch.setattr(memo_work, "TURN_SECONDS", 0)
    check_id = firm.api.post("checks/", {"snapshot": library, "text": TEXT}).json()["id"]
    progress = []
    for _ in range(4):
        memo_work.continue_check(check_id)
        check = firm.api.get(f"checks/{check_id}/").json()
        progress.append((check["status"], check["done"]))
    assert progress == [("checking", 0), ("checking", 1), ("checking", 2), ("done", 3)]
    assert len(check["comments"]) == 2


def test_text_that_has_been_withdrawn_is_flagged(firm, library):
    right = "合同第二条约定，月租金为人民币42,000元。"
    assert checked(firm, library, right)["comments"] == []
    withdraw_document(firm.project.documents.get(name="contract.txt"), actor=firm.users["admin"])
    assert [each["rule"] for each in checked(firm, library, right)["comments"]] == ["standing"]
    assert checked(firm, library, right, historical=True)["comments"] == []


@pytest.mark.parametrize("body", [{}, {"text": " "}, {"text": "x" * 300_001}, {"text": "x", "document": "1"}])
def test_a_bad_request_is_refused(firm, library, body):
    assert firm.api.post("checks/", {"snapshot": library, **body}).status_code == 400


def test_an_unreadable_file_fails_with_its_cause(firm, library):
    check_id = upload(firm, library, "memo.docx", docx(paragraph("甲"))[:-40]).json()["id"]
    work()
    check = firm.api.get(f"checks/{check_id}/").json()
    assert (check["status"], check["error"]["code"], check["docx"]) == ("failed", "damaged", None)


def test_a_purge_erases_the_checks_that_rest_on_the_document_and_no_others(firm, library):
    resting, other = checked(firm, library), checked(firm, library, MEMO[3])
    waiting = firm.api.post("checks/", {"snapshot": library, "text": TEXT}).json()
    purge_document(firm.project.documents.get(name="contract.txt"), actor=firm.users["admin"])
    work()
    for check in Check.objects.filter(pk__in=[resting["id"], waiting["id"]]):
        assert (check.status, bytes(check.file), check.text, check.findings) == ("erased", b"", "", {})
    assert firm.api.get(f"checks/{other['id']}/").json() == other


def test_only_its_sender_or_an_admin_erases_a_check(firm, library):
    page = firm.login("counsel").post(firm.url("checks"), {"snapshot": library, "text": TEXT})["Location"]
    work()
    assert firm.login("assistant").post(f"{page}erase/").status_code == 403
    assert firm.login("counsel").post(f"{page}erase/").status_code == 302
    assert "24,000" not in firm.login("counsel").get(page).text


def test_a_lawyer_uploads_a_memo_reads_the_comments_and_downloads_it(firm, library, page_for):
    from playwright.sync_api import expect

    page = page_for("counsel")
    page.goto(firm.url("checks"))
    memo = {"name": "备忘录.docx", "mimeType": "application/zip", "buffer": docx(*map(paragraph, MEMO))}
    page.get_by_label("Word or PDF file").set_input_files(memo)
    page.get_by_role("button", name="Check the document").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download with comments").click()
    expect(page.locator("article mark")).to_have_text(["人民币24,000元", "第三条"])
    assert len(comments_in(download.value.path().read_bytes())) == 2
    assert serious_violations(page) == []
    page.get_by_role("button", name="Send the errors to review").click()
    expect(page.get_by_text("Sent to review:").get_by_role("link")).to_have_count(2)
