from playwright.sync_api import expect

from tests.support.browser import serious_violations
from tests.support.llm import admitted


def test_an_admin_sees_the_exam_and_lifts_a_suspension_on_a_phone(firm, llm, monkeypatch, page_for):
    admitted(llm, monkeypatch)
    firm.project.prover_suspensions.create(identity="some model", escapes=3)
    page = page_for("admin", viewport={"width": 390, "height": 800})
    page.goto(firm.url("prover"))
    expect(page.get_by_text("Passed the exam")).to_be_visible()
    assert serious_violations(page) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    page.get_by_role("button", name="Lift the suspension").click()
    expect(page.get_by_text("The LLM's proofs count again.")).to_be_visible()
    expect(page.get_by_text("The LLM prover is suspended")).to_have_count(0)
