import re

import pytest
from django.test import Client

from accounts.models import User
from tests.accounts.test_login import is_signed_in, sign_in

OWN_PASSWORD = "my own long password"
FORGOT = "/accounts/password/reset/"


def add(firm, username, **fields):
    form = {"username": username, "roles": ["counsel"], **fields}
    return firm.login("admin").post(firm.url("members"), form, follow=True)


def press(firm, page, username, **fields):
    member = firm.project.memberships.get(user__username=username)
    return firm.login("admin").post(firm.url(page, member.pk), fields, follow=True)


def link_in(text):
    return re.search(r"http://[^\s<]+/key/[^\s<]+", text)[0]


def works(link):
    return Client().get(link).status_code == 302


def choose_password(client, link, password=OWN_PASSWORD):
    return client.post(client.get(link)["Location"], {"password1": password, "password2": password}, follow=True)


def test_an_invitation_names_the_account_signs_it_in_and_works_once(firm, mailbox):
    link, newcomer = link_in(add(firm, "wang", email="Wang@firm.example").text), Client(HTTP_ACCEPT_LANGUAGE="en")
    assert link_in(mailbox.texts_for("wang@firm.example")[0]) == link
    assert "Your username is <b>wang</b>" in newcomer.get(link, follow=True).text
    assert choose_password(newcomer, link).request["PATH_INFO"] == firm.url("queue")
    assert not works(link)


def test_a_chinese_reader_is_told_in_chinese_that_a_password_is_too_short(firm, client):
    errors = choose_password(client, link_in(add(firm, "wang").text), "123456").context["form"].errors["password1"]
    assert len(errors) == 2
    assert not re.search("[a-z]", "".join(errors))


@pytest.mark.parametrize("username", ["stranger-counsel", "Stranger-COUNSEL"])
def test_a_username_of_another_project_admits_nobody_unless_the_admin_says_so(firm, stranger, username):
    assert "Another account has this username" in add(firm, username).text
    assert "No account has" in add(firm, username, has_account="on", email="wang@firm.example").text
    assert stranger.login("counsel").get(firm.url("queue")).status_code == 404

    assert "/key/" not in add(firm, username, has_account="on").text
    assert stranger.login("counsel").get(firm.url("queue")).status_code == 200


@pytest.mark.parametrize("box", [{}, {"has_account": "on"}])
def test_entering_a_member_again_leaves_their_roles(firm, box):
    assert "already a member" in add(firm, "Firm-Partner", **box).text
    assert firm.users["partner"].memberships.get().roles == ["partner"]


def test_a_mistyped_address_is_corrected_and_is_then_no_way_in(firm, client, mailbox):
    mistaken = link_in(add(firm, "wang", email="wnag@firm.example").text)
    press(firm, "member-account", "wang", email="wang@firm.example")
    client.post(FORGOT, {"email": "wnag@firm.example"})
    assert len(mailbox.texts_for("wnag@firm.example")) == 1
    assert not works(mistaken)
    assert works(link_in(mailbox.texts_for("wang@firm.example")[0]))


def test_remove_cancels_an_invitation_and_frees_its_name(firm, client, mailbox):
    link = link_in(add(firm, "wang", email="wnag@firm.example").text)
    press(firm, "member-roles", "wang", remove="1")
    client.post(FORGOT, {"email": "wnag@firm.example"})
    assert len(mailbox.received) == 1
    assert not works(link)
    assert works(link_in(add(firm, "wang", email="wnag@firm.example").text))
    assert not works(link)


def test_only_the_present_address_gets_a_password_link(firm, client, mailbox):
    client.post(FORGOT, {"email": "counsel@firm.example"})
    firm.login("counsel").post("/profile/", {"email": "new@firm.example"})
    for address in ("counsel@firm.example", "new@firm.example"):
        client.post(FORGOT, {"email": address})
    assert [works(link_in(text)) for text in mailbox.texts_for("counsel@firm.example")] == [False]
    choose_password(Client(), link_in(mailbox.texts_for("new@firm.example")[0]))
    sign_in(client, "firm-counsel", OWN_PASSWORD)
    assert is_signed_in(client)


def test_without_mail_a_forgotten_password_is_the_admins_to_mend(firm, client, settings):
    settings.EMAIL_BACKEND = "django.core.mail.backends.dummy.EmailBackend"
    firm.login("counsel")
    assert "sends no email" in client.post(FORGOT, {"email": "counsel@firm.example"}, HTTP_ACCEPT_LANGUAGE="en").text
    first, second = (link_in(press(firm, "member-link", "firm-counsel").text) for _ in range(2))
    assert not works(first)
    choose_password(client, second)
    assert is_signed_in(client)
    assert firm.actions()[-1] == "member.link_issued"


def test_with_mail_down_each_page_says_so(firm, client, mail_is_down):
    for address in ("counsel@firm.example", "nobody@firm.example"):
        assert "No email could be sent" in client.post(FORGOT, {"email": address}, HTTP_ACCEPT_LANGUAGE="en").text
    page = add(firm, "wang", email="wang@firm.example").text
    assert "could not be sent" in page
    assert works(link_in(page))


def test_an_admin_gets_no_way_into_an_account_that_reaches_further(firm, stranger):
    add(firm, "stranger-counsel", has_account="on")
    User.objects.filter(username="firm-partner").update(is_superuser=True)
    for username in ("stranger-counsel", "firm-partner"):
        for page in ("member-link", "member-account"):
            assert "beyond your projects" in press(firm, page, username, email="mine@firm.example").text
    assert not User.objects.filter(email="mine@firm.example").exists()
