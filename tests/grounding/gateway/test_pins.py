from tests.support.browser import serious_violations
from tests.support.cast import LOAN
from tests.support.tampering import assert_audit_passes


def pin(firm, snapshot, role="admin"):
    return firm.login(role).post(firm.url("key-pin", firm.project.keys.get().pk), {"snapshot": snapshot})


def ask(firm, model):
    body = {"model": model, "messages": [{"role": "user", "content": "借款金额是多少？"}]}
    reply = firm.api.post("chat/completions", body, Prefer="wait=0").json()
    return reply["error"]["code"] if "error" in reply else reply["hcp"]["snapshot"]


def moves(firm):
    events = firm.project.events.filter(action="key.pinned").order_by("sequence")
    return [(event.data["previous"], event.data["snapshot"]) for event in events]


def test_an_app_follows_its_pin_and_each_move_is_logged(firm, snapshot):
    newer = firm.api.seal(other=LOAN.replace("上海", "北京"))
    pin(firm, snapshot)
    pin(firm, snapshot)
    assert [ask(firm, model) for model in ("hcp", "gpt-5", newer)] == [snapshot, snapshot, newer]
    assert [ask(firm, model) for model in (f"{newer}9", "latest")] == ["snapshot_not_found", "latest_refused"]
    assert [model["id"] for model in firm.api.get("models").json()["data"]] == ["hcp", newer, snapshot]
    pin(firm, newer)
    assert (ask(firm, "hcp"), firm.api.get("models/hcp/").json()["snapshot"]) == (newer, newer)
    pin(firm, "")
    assert ask(firm, "hcp") == "snapshot_not_found"
    assert moves(firm) == [(None, snapshot), (snapshot, newer), (newer, None)]
    assert_audit_passes()


def test_only_an_admin_pins_and_only_within_the_project(firm, stranger, snapshot):
    assert pin(firm, snapshot, "engineer").status_code == 403
    pin(stranger, snapshot)
    theirs = stranger.url("key-pin", firm.project.keys.get().pk)
    assert stranger.login("admin").post(theirs, {"snapshot": snapshot}).status_code == 404
    assert (moves(firm), moves(stranger), stranger.api.get("models/").json()["data"]) == ([], [], [])


def test_the_page_moves_a_pin(page_for, firm, snapshot):
    newer = firm.api.seal(other=LOAN.replace("上海", "北京"))
    page = page_for("admin")
    page.goto(firm.url("gateway"))
    for chosen, badge in ((snapshot, "There is a newer snapshot"), (newer, "On the newest snapshot")):
        page.get_by_label("Snapshot for").select_option(chosen)
        page.get_by_role("button", name="Save").click()
        page.get_by_text(badge).wait_for()
    assert (ask(firm, "hcp"), serious_violations(page)) == (newer, [])
