"""Sign-on against an OpenID provider on loopback, which issues real signed tokens."""

import httpx
import oidc_provider_mock
import pytest
from django.test import Client

from tests.accounts.test_login import is_signed_in, sign_in
from tests.hcp_site.test_site import hcp

EMAIL = "counsel@firm.example"


@pytest.fixture
def sign_on(settings, monkeypatch):
    """Signs a new browser on as someone of whom the provider makes these claims, and returns the browser."""
    monkeypatch.setenv("AUTHLIB_INSECURE_TRANSPORT", "1")

    def as_person(subject="42", **claims):
        browser = Client()
        httpx.put(f"{url}/users/{subject}", json=claims, trust_env=False).raise_for_status()
        assert "Firm ID" in browser.get("/accounts/login/").text
        authorize = browser.post("/accounts/oidc/sso/login/")["Location"]
        assert "code_challenge=" in authorize
        browser.get(httpx.post(authorize, data={"sub": subject}, trust_env=False).headers["Location"])
        return browser

    with oidc_provider_mock.run_server_in_thread() as server:
        url = f"http://127.0.0.1:{server.server_port}"
        app = {"provider_id": "sso", "name": "Firm ID", "client_id": "hcp", "secret": "s"}
        apps = [app | {"settings": {"server_url": url}}]
        settings.SOCIALACCOUNT_PROVIDERS = {"openid_connect": {"OAUTH_PKCE_ENABLED": True, "APPS": apps}}
        yield as_person


@pytest.mark.parametrize(
    ("claims", "domains", "admitted"),
    [
        ({"email": EMAIL, "email_verified": True}, [], True),
        ({"email": EMAIL, "email_verified": False}, ["firm.example"], False),
        ({"email": "new@firm.example", "email_verified": True}, [], False),
        ({"email_verified": True}, [], False),
        # What Entra ID sends.
        ({"email": EMAIL}, [], False),
        ({"email": EMAIL}, ["other.example"], False),
        ({"email": "Counsel@Firm.example"}, ["firm.example"], True),
        ({"email": EMAIL, "xms_edov": True}, [], True),
    ],
)
def test_only_a_members_address_that_is_vouched_for_signs_in(firm, sign_on, settings, claims, domains, admitted):
    settings.HCP_OIDC_DOMAINS = domains
    assert (sign_on(**claims).get(firm.url("queue")).status_code == 200) is admitted


def test_the_password_still_works_after_a_first_sign_on(firm, sign_on, client):
    assert is_signed_in(sign_on(email=EMAIL, email_verified=True))
    sign_in(client, "firm-counsel")
    assert is_signed_in(client)


def test_an_address_that_the_admin_has_replaced_no_longer_signs_on(firm, sign_on):
    assert is_signed_in(sign_on(email=EMAIL, email_verified=True))
    member = firm.users["counsel"].memberships.get()
    firm.login("admin").post(firm.url("member-account", member.pk), {"email": "right@firm.example"})
    assert not is_signed_in(sign_on(email=EMAIL, email_verified=True))
    assert is_signed_in(sign_on("43", email="right@firm.example", email_verified=True))


def test_an_issuers_last_slash_is_dropped():
    provider = {"HCP_OIDC_URL": "https://id.example/firm/", "HCP_OIDC_CLIENT_ID": "a", "HCP_OIDC_CLIENT_SECRET": "b"}
    assert "'https://id.example/firm'" in hcp("diffsettings", **provider).stdout
