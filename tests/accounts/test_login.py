import pytest
from allauth.mfa.models import Authenticator
from allauth.mfa.totp.internal.auth import format_hotp_value, hotp_value, yield_hotp_counters_from_time
from django.test import Client

from tests.support.cast import PASSWORD


def sign_in(client, username, password=PASSWORD, **extra):
    return client.post("/accounts/login/", {"login": username, "password": password}, **extra)


def is_signed_in(client):
    return client.get("/profile/").status_code == 200


def test_the_right_password_signs_in_and_a_wrong_one_does_not(firm, client):
    sign_in(client, "firm-counsel", "wrong")
    assert not is_signed_in(client)
    sign_in(client, "firm-counsel")
    assert is_signed_in(client)


def test_five_wrong_passwords_lock_that_account_alone_whatever_address_is_claimed(firm, client):
    for attempt in range(5):
        sign_in(client, "firm-counsel", "wrong", headers={"X-Forwarded-For": f"192.0.2.{attempt}"})
    sign_in(client, "firm-counsel")
    assert not is_signed_in(client)
    sign_in(client, "firm-partner")
    assert is_signed_in(client)


def test_nobody_signs_up_alone(db, client, django_user_model):
    client.post("/accounts/signup/", {"username": "me", "password1": PASSWORD, "password2": PASSWORD})
    assert not django_user_model.objects.exists()


def test_a_second_factor_is_stored_encrypted_and_then_asked_for(firm, client):
    def code(secret):
        return format_hotp_value(hotp_value(secret, list(yield_hotp_counters_from_time())[1]))

    sign_in(client, "firm-counsel")
    client.post("/accounts/reauthenticate/", {"password": PASSWORD})
    secret = client.get("/accounts/2fa/totp/activate/").context["form"].secret
    client.post("/accounts/2fa/totp/activate/", {"code": code(secret)})
    assert secret not in str(Authenticator.objects.get(type="totp").data)

    later = Client()
    sign_in(later, "firm-counsel")
    assert not is_signed_in(later)
    later.post("/accounts/2fa/authenticate/", {"code": code(secret)})
    assert is_signed_in(later)


@pytest.mark.parametrize(("language", "heading"), [("zh-CN", "<h1>登录</h1>"), ("en-GB", "<h1>Sign in</h1>")])
def test_pages_speak_the_browsers_language(db, client, language, heading):
    assert heading in client.get("/accounts/login/", headers={"Accept-Language": language}).text
