from playwright.sync_api import expect

from hcp_site.demo.seeding import demo_answers
from tests.support.browser import serious_violations

RIGHT = "保证期间为主债务履行期限届满之日起两年。"
WRONG = "保证期间为主债务履行期限届满之日起五年。"


def test_the_demo_holds_its_wrong_answers_and_shows_a_full_queue(stack, sign_in):
    statuses = {run["question"]: run["status"] for run in stack.api.get("runs/").json()["results"]}
    for case in demo_answers():
        assert statuses[case["question"]] == ("released" if case["right"] else "pending_review"), case
    assert [user["role"] for user in stack.demo["users"]].count("counsel") == 2

    page = sign_in("demo-counsel", "zh-CN")
    expect(page.get_by_role("heading", name="复核队列")).to_be_visible()
    assert page.locator("main tbody tr").count() >= 5


def test_a_wrong_answer_is_held_a_lawyer_corrects_it_and_the_app_gets_the_correction(stack, sign_in):
    snapshot = stack.demo["snapshot"]
    proven = stack.post("verifications/", snapshot=snapshot, answer=RIGHT)
    [citation] = proven["claims"][0]["citations"]
    text = stack.api.get(f"snapshots/{snapshot}/documents/{citation['document']}/").json()["text"]
    assert (proven["status"], citation["article"], citation["page"]) == ("released", "第七条", 2)
    assert text[citation["start"] : citation["end"]] == citation["quote"]

    held = stack.post("verifications/", snapshot=snapshot, question="保证期间有多长？", answer=WRONG)
    assert (held["status"], held["answer"]) == ("pending_review", None)

    first = sign_in("demo-counsel")
    first.goto(held["review"]["url"])
    for shown in ("保证期间有多长？", WRONG, "两年"):
        expect(first.locator("main")).to_contain_text(shown)
    first.get_by_role("button", name="Use the source's value").click()
    first.get_by_role("status").get_by_text("this text agrees with the source").wait_for()
    first.get_by_role("button", name="Sign", exact=True).click()
    with first.expect_navigation():
        first.get_by_role("button", name="Confirm as corrected").click()
    assert stack.api.get(f"runs/{held['id']}/").json()["answer"] is None

    second = sign_in("demo-counsel2")
    second.goto(held["review"]["url"])
    second.get_by_role("button", name="Sign", exact=True).click()
    with second.expect_navigation():
        second.get_by_role("button", name="Confirm as corrected").click()
    run = stack.api.get(f"runs/{held['id']}/").json()
    assert (run["status"], run["answer"], run["released_by"]) == ("released", RIGHT, "reviewer")
    assert run["claims"][0]["citations"][0]["article"] == "第七条"
    assert stack.run("audit").returncode == 0


def test_an_admin_uploads_and_seals_in_the_browser(stack, sign_in):
    page = sign_in("demo-admin")
    page.get_by_role("link", name="Documents", exact=True).click()
    content = "保密协议\n第一条 保密期限为五年。".encode("gb18030")
    page.get_by_label("Files").set_input_files({"name": "保密协议.txt", "mimeType": "text/plain", "buffer": content})
    page.get_by_role("button", name="Upload").click()
    expect(page.get_by_role("row", name="保密协议.txt")).to_contain_text("Ready")
    assert serious_violations(page) == []
    page.get_by_role("checkbox", name="保密协议.txt").check()
    page.get_by_role("button", name="Seal the ticked documents").click()
    page.wait_for_url("**/JSV-*/")
    snapshot = page.url.rstrip("/").rpartition("/")[2]
    assert stack.post("verifications/", snapshot=snapshot, answer="保密期限为5年。")["status"] == "released"
