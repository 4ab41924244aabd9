import pytest
from playwright.sync_api import expect

from tests.support.browser import serious_violations
from tests.support.cast import RIGHT, WRONG


@pytest.mark.django_db(transaction=True)
def test_a_pasted_answer_gets_its_verdict_and_leads_to_the_source(firm, snapshot, page_for):
    page = page_for("counsel")
    page.goto(firm.url("try"))
    page.get_by_label("Answer to check").fill(WRONG)
    page.get_by_role("button", name="Check the answer").click()
    expect(page.locator("#result")).to_contain_text("Awaiting legal review")
    expect(page.locator("#result mark")).to_contain_text("500元")
    assert serious_violations(page) == []

    page.get_by_label("Answer to check").fill(RIGHT)
    page.get_by_role("button", name="Check the answer").click()
    expect(page.locator("#result")).to_contain_text("Released")
    page.get_by_role("link", name="loan.txt").click()
    expect(page.locator("mark.cited")).to_have_text(RIGHT)
    assert serious_violations(page) == []


def test_runs_are_listed_by_status(firm, snapshot):
    firm.api.verify(snapshot, RIGHT)
    firm.api.verify(snapshot, WRONG)
    held = firm.login("auditor").get(firm.url("runs"), {"status": "pending_review"}).text
    assert (WRONG in held, RIGHT in held) == (True, False)
