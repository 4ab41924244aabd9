"""A whole answer, settled claim by claim in a real browser, on a network that fails."""

import time

import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from review.models import Signature, UnsentForm
from tests.support.browser import serious_violations
from tests.support.cast import PASSWORD, RIGHT
from tests.support.desk import task_of

pytestmark = pytest.mark.django_db(transaction=True)
LAPTOP = {"width": 1280, "height": 800}
CLAUSES = [
    "租赁期限为三年。",
    "月租金为人民币8万元。",
    "乙方应当在每月5日前支付当月租金。",
    "押金为人民币24万元。",
    "物业管理费由乙方承担。",
    "房屋主体结构的维修由甲方负责。",
    "未经甲方书面同意，乙方不得转租。",
    "乙方逾期支付租金超过30日的，甲方有权解除合同。",
    "甲方应当在合同终止后15日内退还押金。",
    "因本合同发生的争议，提交杭州仲裁委员会仲裁。",
]
LEASE = "房屋租赁合同\n甲方（出租人）：松溪置业有限公司\n乙方（承租人）：禾风设计有限公司\n" + "".join(
    f"第{number}条 {clause}\n" for number, clause in zip("一二三四五六七八九十", CLAUSES, strict=True)
)
ANSWER = "\n".join(f"{number}. {clause}" for number, clause in enumerate(CLAUSES, start=1))


@pytest.fixture
def page(firm, held, page_for):
    page = page_for("counsel", viewport=LAPTOP)
    page.goto(firm.url("task", task_of(held).pk))
    return page


def assert_nothing_to_scroll(page):
    """The page fits its window, and the claim at hand is whole in each of its three panes, with Sign below."""
    assert page.evaluate("[document.documentElement.scrollWidth, document.documentElement.scrollHeight]") == [1280, 800]
    assert page.locator(".claim-body:visible").evaluate("card => card.scrollHeight <= card.clientHeight")
    for selector in ("#rendered .current.wrong", ".rulings:visible", "#viewer .differs", "#open-signing"):
        expect(page.locator(selector).first).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize("locale", ["en", "zh-CN"])
def test_ten_sentences_with_two_errors_take_both_signers_eight_keystrokes_and_no_scrolling(firm, page_for, locale):
    wrong = ANSWER.replace("8万元", "9万元").replace("15日内", "45日内")
    run = firm.api.verify(firm.api.seal(lease=LEASE), wrong, question="这份租赁合同有哪些要点？")
    pressed = []

    def press(page, key):
        pressed.append(key)
        page.keyboard.press(key)

    def sign(page):
        press(page, "s")
        expect(page.locator("#sign")).to_be_focused()
        expect(page.locator("#sign")).to_be_in_viewport(ratio=1)
        assert serious_violations(page) == []
        with page.expect_navigation():
            press(page, "Enter")

    first = page_for("counsel", viewport=LAPTOP, locale=locale)
    first.goto(firm.url("task", task_of(run).pk))
    expect(first.locator(".answer li")).to_have_count(10)
    assert serious_violations(first) == []
    for right in ("8万元", "15日"):
        expect(first.locator("#viewer .differs").filter(has_text=right)).to_be_visible()
        assert_nothing_to_scroll(first)
        press(first, "t")
    sign(first)
    assert firm.api.get(f"runs/{run['id']}/").json()["answer"] is None

    second = page_for("counsel2", viewport=LAPTOP, locale=locale)
    second.goto(firm.url("task", task_of(run).pk))
    for change in second.locator("#reading .summary ins").all():
        expect(change).to_be_in_viewport()
    for old in ("9", "45"):
        expect(second.locator(".claim-words:visible del")).to_have_text(old)
        press(second, "y")
    sign(second)
    assert (firm.api.get(f"runs/{run['id']}/").json()["answer"], len(pressed)) == (ANSWER, 8)


def test_work_done_while_the_network_is_cut_is_sent_when_it_is_back(held, page):
    page.context.set_offline(True)
    page.keyboard.press("t")
    page.get_by_label("Note", exact=True).fill("断网时写的")
    page.get_by_role("button", name="Reject", exact=True).click()
    page.get_by_role("button", name="Reject the answer").click()
    expect(page.get_by_text("The server cannot be reached")).to_be_visible()
    expect(page.get_by_label("Note", exact=True)).to_have_value("断网时写的")

    page.context.set_offline(False)
    expect(page.locator("#progress")).to_contain_text("agrees with the source")
    page.get_by_role("button", name="Sign", exact=True).click()
    with page.expect_navigation():
        page.get_by_role("button", name="Confirm as corrected").click()
    assert (Signature.objects.get().verdict.answer, Signature.objects.get().note) == (RIGHT, "断网时写的")


def test_work_outlasts_an_expired_sign_in(firm, held, page):
    Session.objects.all().delete()
    page.keyboard.press("t")
    page.get_by_label("Note", exact=True).fill("登录过期时写的")
    page.get_by_role("link", name="Sign in again").click()
    page.locator("[name=login]").fill("firm-counsel")
    page.locator("[name=password]").fill(PASSWORD)
    page.keyboard.press("Enter")
    expect(page.locator(".answer")).to_have_text(RIGHT)
    expect(page.get_by_label("Note", exact=True)).to_have_value("登录过期时写的")
    assert UnsentForm.objects.get().values["note"] == "登录过期时写的"


def test_a_reason_typed_while_the_check_is_under_way_loses_no_character(page):
    reason = "The side letter of 3 March fixes this amount."
    # A box that is hidden, even for a moment, drops what is typed in that moment.
    page.evaluate("""() => document.addEventListener("outbox:shown", () => {
        if (byId("sign-off").open && !byId("overruling").checkVisibility()) window.boxVanished = true;
    })""")
    page.keyboard.press("e")
    page.get_by_label("Your words for this claim").fill("甲方向乙方提供借款人民币600元。")
    page.keyboard.press("Control+Enter")
    page.get_by_label("Why you release it").press_sequentially(reason, delay=30)
    expect(page.locator("#sign")).to_be_enabled()
    assert not page.evaluate("window.boxVanished")
    with page.expect_navigation():
        page.keyboard.press("Control+Enter")
    assert Signature.objects.get().overruling == reason


def test_j_after_a_search_shows_its_first_hit_and_leaving_frees_the_task(held, page):
    page.keyboard.press("/")
    page.keyboard.type("仲裁")
    page.keyboard.press("Escape")
    page.keyboard.press("j")
    expect(page.locator("#viewer .cited").last).to_contain_text("上海仲裁委员会")
    assert task_of(held).is_leased
    page.keyboard.press("q")
    expect(page.get_by_role("heading", name="Review queue")).to_be_visible()
    assert page.get_by_text("Working on it").count() == 0
    deadline = time.monotonic() + 60
    while task_of(held).is_leased and time.monotonic() < deadline:
        page.wait_for_timeout(50)
    assert not task_of(held).is_leased


def test_hits_are_neither_replaced_nor_shown_for_words_that_have_gone(page):
    page.route("**/search/?*", lambda route: None)  # never answered
    with page.expect_request("**/search/?*"):
        page.get_by_label("Search the snapshot").fill("仲裁")
    with page.expect_event("requestfailed"):
        page.locator(".stop").click()
    page.unroute("**/search/?*")

    page.get_by_label("Search the snapshot").fill("违约金")
    expect(page.locator(".hit").first).to_contain_text("违约金")
    page.keyboard.press("Enter")
    assert page.locator("#search.htmx-request, #search .htmx-request").count() == 0


def test_a_double_click_rules_on_one_claim(firm, page_for):
    run = firm.api.verify(firm.api.seal(lease=LEASE), "月租金为人民币9万元。押金为人民币25万元。")
    page = page_for("counsel", viewport=LAPTOP)
    page.goto(firm.url("task", task_of(run).pk))
    page.get_by_role("button", name="Accept", exact=True).dblclick()
    expect(page.locator("#progress:not(.stale)")).to_contain_text("1 of 2 left")


def test_a_cut_shows_neither_the_last_claims_passage_nor_an_old_summary(firm, page_for):
    run = firm.api.verify(firm.api.seal(lease=LEASE), "月租金为人民币9万元。押金为人民币25万元。")
    page = page_for("counsel", viewport=LAPTOP)
    page.goto(firm.url("task", task_of(run).pk))
    page.context.set_offline(True)
    page.keyboard.press("t")
    page.keyboard.press("s")
    expect(page.locator("#viewer .cited")).to_have_count(0)
    expect(page.locator("#signing")).to_be_hidden()
    page.context.set_offline(False)
    expect(page.locator("#viewer .differs")).to_contain_text("24万元")
    expect(page.locator("#signing")).to_contain_text("Still in doubt: 1")


def test_the_reason_code_follows_what_was_put_right_until_one_is_chosen(firm, page_for):
    run = firm.api.verify(firm.api.seal(lease=LEASE), "月租金为人民币9万元。房屋主体结构的维修由乙方负责。")
    page = page_for("counsel", viewport=LAPTOP)
    page.goto(firm.url("task", task_of(run).pk))
    for key in "yts":
        page.keyboard.press(key)
    code = page.get_by_label("What was wrong")
    expect(code).to_have_value("R4")
    code.select_option("R3")
    page.get_by_role("button", name="Cancel").click()
    for key in "jt":
        page.keyboard.press(key)
    expect(page.locator("#progress")).to_contain_text("agrees with the source")
    expect(code).to_have_value("R3")
