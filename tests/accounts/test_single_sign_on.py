import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs, urlsplit

import pytest


@pytest.fixture
def provider(settings):
    """A loopback OpenID provider that vouches for whoever is in its `person`."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            endpoints = {f"{name}_endpoint": f"{url}/{name}" for name in ("authorization", "token", "userinfo")}
            discovery = {"issuer": url, "jwks_uri": f"{url}/keys", **endpoints}
            self.reply(server.person if self.path == "/userinfo" else discovery)

        def do_POST(self):
            form = parse_qs(self.rfile.read(int(self.headers["Content-Length"])).decode())
            granted = form["code"] == ["one-time"] and "code_verifier" in form
            self.reply({"access_token": "token", "token_type": "Bearer"} if granted else {"error": "invalid_grant"})

        def reply(self, body):
            self.send_response(400 if "error" in body else 200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

    server = HTTPServer(("127.0.0.1", 0), Handler)
    url = f"http://127.0.0.1:{server.server_port}"
    app = {"provider_id": "sso", "name": "Firm ID", "client_id": "hcp", "secret": "s", "settings": {"server_url": url}}
    settings.SOCIALACCOUNT_PROVIDERS = {"openid_connect": {"OAUTH_PKCE_ENABLED": True, "APPS": [app]}}
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield server
    server.shutdown()


@pytest.mark.parametrize(
    ("email", "verified", "admitted"),
    [("counsel@firm.example", True, True), ("counsel@firm.example", False, False), ("new@firm.example", True, False)],
)
def test_only_a_members_verified_address_signs_in(firm, client, provider, email, verified, admitted):
    provider.person = {"sub": "42", "email": email, "email_verified": verified}
    assert "Firm ID" in client.get("/accounts/login/").text
    state = parse_qs(urlsplit(client.post("/accounts/oidc/sso/login/")["Location"]).query)["state"][0]
    client.get("/accounts/oidc/sso/login/callback/", {"code": "one-time", "state": state})
    assert (client.get(firm.url("queue")).status_code == 200) is admitted
