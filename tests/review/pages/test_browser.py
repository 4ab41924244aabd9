import pymupdf
import pytest
from playwright.sync_api import expect

from review.models import ActionItem, Signature, Task
from tests.support.browser import serious_violations
from tests.support.cast import LOAN, RIGHT, work
from tests.support.desk import Desk, task_of

pytestmark = pytest.mark.django_db(transaction=True)
AGREES = "Checked: this text agrees with the source."


def open_task(page_for, firm, name, task, **options):
    page = page_for(name, **options)
    page.goto(firm.url("task", task.pk))
    return page


def test_a_newcomer_edits_searches_cites_and_signs_with_a_mouse(firm, held, page_for):
    page = page_for("counsel")
    page.goto(firm.url("queue"))
    expect(page.locator(".countdown")).to_contain_text("left")
    assert serious_violations(page) == []
    page.get_by_role("link", name="借款金额是多少？").click()
    page.get_by_role("button", name="Sign", exact=True).click()
    expect(page.get_by_label("Why you release it")).to_be_focused()
    page.get_by_role("button", name="Cancel").click()
    page.get_by_role("button", name="Edit", exact=True).click()
    page.get_by_label("Your words for this claim").fill("甲方向乙方提供借款人民币50万元。")
    expect(page.locator(".claim-card:visible .finding").first).to_contain_text("50万元")
    page.get_by_role("button", name="Edit the whole text").click()
    page.get_by_label("Text to release").fill(RIGHT)
    expect(page.locator("#progress")).to_contain_text(AGREES)
    page.get_by_label("Search the snapshot").fill("违约金")
    page.locator("#hits button").first.click()
    expect(page.locator("#viewer .cited").last).to_contain_text("违约金20万元")
    page.get_by_role("button", name="Cite this passage").click()
    cited = page.get_by_role("listitem").filter(has_text="违约金")
    expect(cited).to_contain_text("Little in common")
    cited.get_by_role("button", name="Remove this citation").click()
    expect(cited).to_have_count(0)
    page.get_by_role("button", name="Sign", exact=True).click()
    page.get_by_role("button", name="Confirm as corrected").click()
    expect(page.get_by_text("waits for a second signer")).to_be_visible()
    assert Signature.objects.get().verdict.answer == RIGHT


def test_an_assistant_clears_l1_by_keyboard_and_an_ime_triggers_nothing(firm, hold, page_for, reread):
    runs = [hold("第一句。"), hold("第二句。"), hold("", rule="no_evidence", question="有保证人吗？")]
    page = page_for("assistant")
    page.goto(firm.url("queue"))
    page.keyboard.press("?")
    expect(page.get_by_role("dialog", name="Keyboard shortcuts")).to_be_visible()
    page.keyboard.press("Escape")
    with page.expect_navigation():
        page.keyboard.press("n")

    page.keyboard.press("e")
    ime = page.context.new_cdp_session(page)
    ime.send("Input.imeSetComposition", {"text": "ren", "selectionStart": 3, "selectionEnd": 3})
    page.keyboard.press("Escape")
    expect(page.get_by_label("Your words for this claim")).to_be_focused()
    ime.send("Input.imeSetComposition", {"text": "", "selectionStart": 0, "selectionEnd": 0})
    page.keyboard.press("Escape")
    for composing in ({"isComposing": True}, {"keyCode": 229}):
        page.dispatch_event("body", "keydown", {"key": "r", **composing})
    expect(page.get_by_role("dialog")).to_have_count(0)

    for keys in ("s", "r2", "s"):
        for key in keys:
            page.keyboard.press(key)
        if keys == "s":
            expect(page.locator("#sign")).to_be_focused()
        else:
            assert serious_violations(page) == []
        with page.expect_navigation():
            page.keyboard.press("Enter")
    assert [reread(run)["status"] for run in runs] == ["released", "rejected", "no_evidence"]
    assert task_of(runs[1]).decision.reason_code == "R2"
    expect(page.get_by_text("Nothing is waiting", exact=True)).to_be_visible()


def test_a_partner_suspends_at_l3_and_two_sign_the_l4_plan(firm, hold, page_for, configure):
    configure(l4_incidents=1)
    for answer in ("第一句。", "第二句。"):
        Desk(firm, "counsel", hold(answer, "medium")).reject()
    partner = open_task(page_for, firm, "partner", Task.objects.get(level=3))
    expect(partner.get_by_text("第二句。")).to_be_visible()
    assert serious_violations(partner) == []
    partner.get_by_label("Yes: it will happen again").check()
    partner.get_by_label("Suspend this document").check()
    partner.get_by_label("Your reasons").fill("识读有误")
    partner.get_by_role("button", name="Sign", exact=True).click()
    partner.get_by_role("link", name="Monthly inquiry").click()

    partner.get_by_label("What you found").fill("表格被切断")
    partner.get_by_role("button", name="Add an action item").click()
    for row, text in enumerate(["重新识读", "补充规则"]):
        partner.get_by_label("Action", exact=True).nth(row).fill(text)
        partner.get_by_label("Owner").nth(row).select_option(label="firm-engineer")
        partner.get_by_label("Due on").nth(row).fill("2099-01-31")
    assert serious_violations(partner) == []
    partner.get_by_role("button", name="Sign", exact=True).click()
    expect(partner.get_by_text("waits for a second signer")).to_be_visible()
    engineer = open_task(page_for, firm, "engineer", Task.objects.get(level=4))
    engineer.keyboard.press("s")
    engineer.keyboard.press("Enter")
    expect(engineer.get_by_text("is decided: Actions agreed")).to_be_visible()
    assert ActionItem.objects.count() == 2

    partner.get_by_role("link", name="Suspensions and actions").click()
    expect(partner.get_by_text("补充规则")).to_be_visible()
    assert serious_violations(partner) == []
    partner.get_by_role("button", name="Lift the suspension").click()
    expect(partner.get_by_text("Nothing is suspended")).to_be_visible()


def test_search_and_filters_stay_in_the_url(firm, hold, page_for):
    hold("租金不低。"), hold("押金不低。"), hold("租金很高。", "medium")
    page = page_for("counsel")
    page.goto(firm.url("queue"))
    page.get_by_label("Search", exact=True).fill("租金")
    expect(page.locator(".queue tbody tr")).to_have_count(2)
    page.get_by_label("Level").select_option("L2")
    expect(page.locator(".queue tbody tr")).to_have_count(1)
    page.reload()
    expect(page.locator(".queue tbody tr")).to_have_count(1)
    expect(page.get_by_label("Search", exact=True)).to_have_value("租金")


def test_a_pdf_source_is_highlighted_on_its_page_and_fits_a_phone(firm, page_for):
    with pymupdf.open() as pdf:
        sheet = pdf.new_page()
        sheet.insert_text((72, 100), LOAN, fontname="china-s", fontsize=12, lineheight=2)
        [words] = sheet.search_for("万元", clip=sheet.search_for("提供借款")[0] + (0, 0, 400, 0))
        middle = ((words.x0 + words.x1) / 2 / sheet.rect.width, (words.y0 + words.y1) / 2 / sheet.rect.height)
        document = firm.api.upload("loan.pdf", pdf.tobytes()).json()["id"]
    work()
    snapshot = firm.api.post("snapshots/", {"documents": [document]}).json()["id"]
    run = firm.api.verify(snapshot, "甲方向乙方提供借款人民币500元。")
    page = open_task(page_for, firm, "counsel", task_of(run), locale="zh-CN", viewport={"width": 375, "height": 720})
    assert page.locator(".original img").evaluate("image => image.naturalWidth") > 0
    box = page.locator("rect.differs").first
    x, y, width, height = (float(box.get_attribute(name)) for name in ("x", "y", "width", "height"))
    assert x < middle[0] < x + width and y < middle[1] < y + height
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    page.get_by_role("button", name="采用原文").click()
    expect(page.locator(".claim-words ins")).to_be_in_viewport()
    assert serious_violations(page) == []
