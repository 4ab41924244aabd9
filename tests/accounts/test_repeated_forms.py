import re
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
import time_machine
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.utils import timezone

from accounts.keys import create_key, find_key
from accounts.models import SentForm
from accounts.repeated_forms import forget_old_forms

NEW_KEY = {"name": "App", "scopes": ["verify"]}


def form_on(client, url, **fields):
    """What a browser sends from a freshly drawn page."""
    return {"csrfmiddlewaretoken": re.search(r'csrfmiddlewaretoken" value="(\w+)"', client.get(url).text)[1], **fields}


def secret_in(page):
    return re.search(r'id="secret">([^<]+)', page.text)[1]


def test_a_reload_after_rotate_shows_the_same_secret_and_leaves_the_old_one_working(firm):
    key, old = create_key(firm.project, "App", ["verify"], actor=None)
    admin = firm.login("admin")
    form = form_on(admin, firm.url("keys"))
    first, again = (secret_in(admin.post(firm.url("key-rotate", key.pk), form)) for _ in range(2))
    assert first == again
    assert find_key(old) == find_key(first) == key
    assert first.encode() not in bytes(SentForm.objects.get().page)


def test_a_reload_days_later_does_nothing_and_no_longer_shows_the_secret(firm):
    admin = firm.login("admin")
    form = form_on(admin, firm.url("keys"), **NEW_KEY)
    secret = secret_in(admin.post(firm.url("keys"), form))
    with time_machine.travel(timezone.now() + timedelta(days=3)):
        forget_old_forms()
        page = admin.post(firm.url("keys"), form, headers={"Referer": firm.url("keys")}, follow=True)
    assert "already sent this form" in page.text
    assert secret not in page.text
    assert firm.project.keys.filter(name="App").count() == 1
    assert bytes(SentForm.objects.get().page) == b""


def test_the_same_form_from_a_fresh_page_acts_again(firm):
    admin = firm.login("admin")
    for _ in range(2):
        admin.post(firm.url("keys"), form_on(admin, firm.url("keys"), **NEW_KEY))
    assert firm.project.keys.filter(name="App").count() == 2


def test_a_form_with_errors_shows_them_each_time(firm):
    admin = firm.login("admin")
    form = form_on(admin, firm.url("keys"), name="App")
    assert all(admin.post(firm.url("keys"), form).context["form"].errors for _ in range(2))


def test_another_file_under_the_same_name_is_not_a_repeat(firm):
    admin = firm.login("admin")
    form = form_on(admin, firm.url("documents"), source=firm.source.pk)
    for text in ("第一条 租期为一年。", "第一条 租期为一年。", "第一条 租期为两年。"):
        admin.post(firm.url("documents"), form | {"files": SimpleUploadedFile("lease.txt", text.encode())})
    assert (firm.project.documents.count(), SentForm.objects.count()) == (2, 2)


@pytest.mark.django_db(transaction=True)
def test_forms_that_arrive_together_act_once_and_get_the_same_reply(firm):
    admin = firm.login("admin")
    form = form_on(admin, firm.url("keys"), **NEW_KEY)

    def send(client):
        try:
            return secret_in(client.post(firm.url("keys"), form))
        finally:
            connection.close()

    with ThreadPoolExecutor() as pool:
        assert len(set(pool.map(send, [firm.login("admin") for _ in range(4)]))) == 1
    assert firm.project.keys.filter(name="App").count() == 1


def test_in_a_browser_a_double_click_and_a_reload_each_act_once(firm, page_for):
    page = page_for("admin")
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(firm.url("keys"))
    page.get_by_label("Name").fill("App")
    page.get_by_role("button", name="Create key").dblclick()
    created = page.locator("#secret").inner_text()
    with page.expect_navigation():
        page.get_by_role("row", name="App").get_by_role("button", name="Rotate").click()
    page.reload()
    assert find_key(page.locator("#secret").inner_text()) == find_key(created) == firm.project.keys.get(name="App")

    page.get_by_role("button", name="简体中文").click()
    page.wait_for_url(f"**{firm.url('keys')}")
