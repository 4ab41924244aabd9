from playwright.sync_api import expect

from tests.support.browser import serious_violations
from tests.support.incidents import QUESTION, press, reject


def test_a_bar_leads_to_its_cases_and_the_pages_suit_a_screen_reader_and_a_phone(firm, snapshot, march, page_for):
    incident = reject(firm, snapshot, "甲方向乙方提供借款人民币600万元。", question=QUESTION)
    press(firm, "admin", "webhooks", url="http://127.0.0.1/hook", events=["run.failed"])
    page = page_for("admin", viewport={"width": 390, "height": 800})
    page.goto(firm.url("report-month", 2025, 3))
    page.get_by_role("link", name="2025-03-04: 30.0%").click()
    expect(page.locator("tbody tr")).to_have_count(12)
    for url in [
        firm.url("report-month", 2025, 3),
        firm.url("incidents"),
        firm.url("incident", incident.pk),
        firm.url("lesson", incident.lesson.pk),
        firm.url("coach-training"),
        firm.url("jira"),
        firm.url("webhook", firm.project.endpoints.get().pk),
    ]:
        page.goto(url)
        assert serious_violations(page) == [], url
        assert page.evaluate("document.documentElement.scrollWidth") <= 390, url


def test_every_column_and_the_reported_escapes_fit_on_a4(firm, march, page_for):
    # A4, less its margins.
    page = page_for("admin", viewport={"width": 703, "height": 1000})
    page.goto(firm.url("report-month", 2025, 3))
    page.emulate_media(media="print")
    expect(page.get_by_role("columnheader", name="Reported escapes")).to_be_visible()
    assert page.evaluate("[...document.querySelectorAll('.scrolls')].every(box => box.scrollWidth <= box.clientWidth)")
    assert page.evaluate("document.documentElement.scrollWidth") <= 703
