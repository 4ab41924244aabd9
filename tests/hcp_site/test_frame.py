"""What every page has around it, in a laptop's window."""

import pytest

from accounts.keys import create_key
from accounts.projects import set_roles

LAPTOP = {"width": 1280, "height": 800}


def test_sign_out_is_in_view_and_another_project_is_two_clicks_away(firm, stranger, page_for):
    set_roles(stranger.project, firm.users["admin"], ["counsel"], actor=None)
    page = page_for("admin", viewport=LAPTOP)
    page.goto(firm.url("keys"))
    for control in (page.get_by_role("button", name="Sign out"), page.get_by_role("link", name="API keys")):
        box = control.bounding_box()
        assert box["y"] + box["height"] <= LAPTOP["height"]
    page.get_by_text("Switch project").click()
    page.get_by_role("link", name="Stranger").click()
    page.wait_for_url(f"**{stranger.url('queue')}")


@pytest.mark.parametrize("name", ["W" * 100, "关于合同的补充协议" * 11], ids=["unbroken", "chinese"])
def test_a_long_name_wraps_and_every_column_stays_in_view(firm, page_for, name):
    create_key(firm.project, name, ["verify"], actor=None)
    firm.api.upload(f"{name[:80]}.txt", "第一条 租期为一年。")
    page = page_for("admin", viewport=LAPTOP)
    for listing in ("keys", "documents"):
        page.goto(firm.url(listing))
        box = page.locator("table").first.bounding_box()
        assert box["x"] + box["width"] <= LAPTOP["width"], listing
