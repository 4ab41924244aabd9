import pytest

from accounts.addresses import client_address_middleware


def test_an_admin_changes_roles_and_removes_a_member(firm):
    member = firm.users["assistant"].memberships.get()
    admin, assistant = firm.login("admin"), firm.login("assistant")
    assert assistant.get(firm.url("keys")).status_code == 403
    admin.post(firm.url("member-roles", member.pk), {"roles": ["assistant", "admin"]})
    assert assistant.get(firm.url("keys")).status_code == 200
    admin.post(firm.url("member-roles", member.pk), {"remove": "1"})
    assert assistant.get(firm.url("keys")).status_code == 404


def test_the_last_admin_stays(firm):
    member = firm.users["admin"].memberships.get()
    page = firm.login("admin").post(firm.url("member-roles", member.pk), {"roles": ["counsel"]}, follow=True)
    assert "at least one admin" in page.text
    member.refresh_from_db()
    assert member.roles == ["admin"]


def test_only_the_installations_admin_makes_projects(firm):
    project = {"name": "Mergers", "slug": "mergers"}
    assert firm.login("admin").post("/projects/new/", project).status_code == 403
    firm.users["admin"].is_superuser = True
    firm.users["admin"].save()
    assert "Add a source" in firm.login("admin").post("/projects/new/", project, follow=True).text


def test_times_are_shown_in_the_users_zone(firm):
    firm.project.memberships.filter(user=firm.users["auditor"]).update(last_seen_at="2027-01-01T00:00Z")
    admin = firm.login("admin")
    assert "2027-01-01 08:00" in admin.get(firm.url("members")).text
    admin.post("/profile/", {"time_zone": "America/New_York"})
    assert "2026-12-31 19:00" in admin.get(firm.url("members")).text


@pytest.mark.parametrize(
    ("proxies", "forwarded", "believed"),
    [
        ([], "192.0.2.7", "127.0.0.1"),
        (["127.0.0.1"], "192.0.2.7", "192.0.2.7"),
        (["127.0.0.1"], "198.51.100.1, 192.0.2.7", "192.0.2.7"),
        (["127.0.0.0/8", "192.0.2.0/24"], "198.51.100.1, 192.0.2.7", "198.51.100.1"),
        (["127.0.0.1"], "", "127.0.0.1"),
    ],
)
def test_a_forwarded_address_counts_only_from_a_configured_proxy(rf, settings, proxies, forwarded, believed):
    settings.HCP_TRUSTED_PROXIES = proxies
    request = rf.get("/", headers={"X-Forwarded-For": forwarded})
    assert client_address_middleware(lambda seen: seen.META["REMOTE_ADDR"])(request) == believed
