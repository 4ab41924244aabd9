from datetime import timedelta

import pytest
from django.core import serializers
from django.utils import timezone

from accounts.models import ApiKey
from tests.support.cast import Api


@pytest.fixture
def app(firm):
    page = firm.login("admin").post(firm.url("keys"), {"name": "Chat app", "scopes": ["verify"]})
    api = Api(page.context["secret"])
    api.key = ApiKey.objects.get(name="Chat app")
    return api


def test_a_key_is_shown_once_and_stored_only_as_a_hash(firm, app):
    assert app.get("runs/").status_code == 200
    assert app.secret not in firm.login("admin").get(firm.url("keys")).text
    assert app.secret not in serializers.serialize("json", [app.key, *firm.project.events.all()])


def test_a_verify_key_cannot_supply_its_own_proof(app):
    assert app.upload("mine.txt", "第一条 我说了算。").json()["code"] == "scope_missing"
    assert app.post("snapshots/", {"documents": []}).status_code == 403


def test_the_keys_page_makes_no_ingest_key(firm):
    page = firm.login("admin").post(firm.url("keys"), {"name": "Sneaky", "scopes": ["ingest"]})
    assert "scopes" in page.context["form"].errors


def test_a_revoked_key_stops_at_once(firm, app):
    firm.login("admin").post(firm.url("key-revoke", app.key.pk))
    assert app.get("runs/").status_code == 401
    assert firm.actions()[-2:] == ["key.created", "key.revoked"]


def test_an_expired_key_stops(app):
    ApiKey.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert app.get("runs/").status_code == 401


def test_a_rotated_keys_old_secret_lasts_a_day(firm, app):
    new = Api(firm.login("admin").post(firm.url("key-rotate", app.key.pk)).context["secret"])
    assert (app.get("runs/").status_code, new.get("runs/").status_code) == (200, 200)
    ApiKey.objects.update(previous_expires_at=timezone.now())
    assert (app.get("runs/").status_code, new.get("runs/").status_code) == (401, 200)


@pytest.mark.parametrize("header", ["", "Bearer", "Bearer hcp_unknown", "Basic dXNlcg=="])
def test_no_valid_key_gets_problem_details_and_a_challenge(db, client, header):
    response = client.get("/api/v1/runs/", headers={"Authorization": header})
    assert (response.status_code, response["WWW-Authenticate"]) == (401, "Bearer")
    assert response["Content-Type"] == "application/problem+json"


def test_a_key_past_its_rate_is_told_when_to_return(firm, app, settings):
    settings.HCP_REQUESTS_A_MINUTE = 2
    # Enough to go over even if the minute turns in between.
    refused = [response for _ in range(6) if (response := app.get("runs/")).status_code == 429]
    assert 0 <= int(refused[0]["Retry-After"]) <= 60
    assert firm.api.get("runs/").status_code == 200
