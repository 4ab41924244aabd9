from playwright.sync_api import expect

from tests.support.browser import serious_violations
from tests.support.cast import LOAN, RIGHT, Api


def test_an_admin_goes_from_a_new_source_to_withdrawing_an_outdated_answer(firm, page_for):
    snapshot = firm.api.seal(loan=LOAN)
    run = firm.api.verify(snapshot, RIGHT)
    page = page_for("admin")
    page.on("dialog", lambda dialog: dialog.accept())

    page.goto(firm.url("sources"))
    page.get_by_label("Name").fill("Registry")
    page.get_by_role("button", name="Add to the whitelist").click()
    page.get_by_label("Allowed addresses").fill("127.0.0.1")
    page.get_by_role("button", name="Create a push key").click()
    Api(page.locator("#secret").inner_text()).upload("loan-2027.txt", LOAN.replace("500万", "600万"))
    assert serious_violations(page) == []

    page.get_by_role("button", name="Sync now").click()
    page.get_by_role("link", name="JSV-").click()
    page.get_by_role("searchbox").fill("违约金")
    page.keyboard.press("Enter")
    expect(page.locator("#hits")).to_contain_text("第三条")
    assert serious_violations(page) == []

    page.get_by_role("link", name="Compare with another").click()
    expect(page.locator("mark.inserted")).to_have_text("600")
    assert serious_violations(page) == []

    page.goto(firm.url("document", firm.project.documents.get(name="loan-2027.txt").pk))
    page.locator("#standing .notice").get_by_role("button", name="This one supersedes it").click()
    page.locator("#standing").get_by_role("link", name="Affected answers").click()
    page.get_by_label("Tick all").check()
    page.get_by_role("button", name="Check the ticked answers again").click()
    expect(page.locator("#affected .badge")).to_have_text("Awaiting legal review")
    assert serious_violations(page) == []
    page.get_by_label("Tick all").check()
    page.get_by_role("button", name="Withdraw the ticked answers").click()
    expect(page.get_by_role("heading", name="Already withdrawn · 1 / 1")).to_be_visible()
    expect(page.locator("#affected")).to_have_count(0)
    assert firm.api.get(f"runs/{run['id']}/").json()["status"] == "withdrawn"

    page.goto(firm.url("audit-log"))
    page.get_by_label("Words, id or hash").fill("run.withdrawn")
    page.keyboard.press("Enter")
    expect(page.locator("tbody tr")).to_have_count(1)
    assert serious_violations(page) == []
