import gzip
import io
import zipfile
from datetime import timedelta

import pytest
from django.utils import timezone

from accounts.keys import create_key
from ingestion.sources import sync_files
from ingestion.sources.sync_schedule import request_due_syncs
from tests.support.cast import LOAN, RIGHT, Api, work
from tests.support.tampering import alerts_to, assert_audit_passes
from tests.support.web_server import web_server

LEASE = "租赁合同\n第一条 月租金为8000元。\n"


def refusals(firm):
    events = firm.project.events.filter(action__endswith=".refused").order_by("sequence")
    return [(event.action, event.data["code"]) for event in events]


def test_an_admin_whitelists_a_source_and_its_key_pushes_from_listed_addresses_only(firm):
    admin = firm.login("admin")
    page = admin.post(firm.url("sources"), {"name": "Registry"}).url
    secret = admin.post(page, {"action": "key", "networks": "10.2.0.0/16，203.0.113.7"}).context["secret"]
    assert secret not in admin.get(page).text
    assert Api(secret).upload("loan.txt", LOAN).json()["code"] == "address_not_allowed"

    admin.post(page, {"action": "networks", "networks": "127.0.0.1"})
    assert Api(secret).upload("loan.txt", LOAN).status_code == 201
    assert Api(secret).post("verifications/", {}).status_code == 403
    assert refusals(firm) == [("push.refused", "address_not_allowed")]
    assert "address_not_allowed" in admin.get(page).text


@pytest.mark.parametrize("networks", ["", " , ", "0.0.0.0/0", "::/0", "office", "10.0.0.300"])
def test_no_key_is_made_without_a_real_allowlist(firm, networks):
    page = firm.login("admin").post(firm.url("source", firm.source.pk), {"action": "key", "networks": networks})
    assert page.context["secret"] is None
    assert page.context["push"].errors


def test_a_forwarded_address_counts_only_from_a_configured_proxy(firm, settings):
    firm.login("admin").post(firm.url("source", firm.source.pk), {"action": "networks", "networks": "203.0.113.7"})
    forwarded = {"X-Forwarded-For": "203.0.113.7"}
    assert firm.api.upload("loan.txt", LOAN, **forwarded).status_code == 403
    settings.HCP_TRUSTED_PROXIES = ["127.0.0.1"]
    assert firm.api.upload("loan.txt", LOAN, **forwarded).status_code == 201
    assert firm.api.upload("loan.txt", LOAN, **{"X-Forwarded-For": "203.0.113.7, 198.51.100.1"}).status_code == 403


def test_each_way_of_being_kept_out_is_logged(firm):
    document = firm.api.upload("loan.txt", LOAN).json()["id"]
    apps = {
        scope: Api(create_key(firm.project, scope, [scope], actor=None)[1]) for scope in ("verify", "ingest", "seal")
    }
    assert apps["verify"].upload("a.txt", LOAN).status_code == 403
    assert apps["ingest"].upload("a.txt", LOAN).status_code == 403
    firm.login("admin").post(firm.url("source-revoke", firm.source.pk))
    assert firm.api.upload("a.txt", LOAN).status_code == 401
    assert apps["seal"].post("snapshots/", {"documents": [document]}, **{"Idempotency-Key": "1"}).status_code == 409
    assert [code for _, code in refusals(firm)] == [
        "scope_missing",
        "not_a_source",
        "authentication_failed",
        "source_revoked",
    ]


def test_a_source_revoked_while_its_document_is_read_enters_no_snapshot(firm):
    snapshot = firm.api.post("snapshots/", {"documents": [firm.api.upload("loan.txt", LOAN).json()["id"]]}).json()
    firm.login("admin").post(firm.url("source-revoke", firm.source.pk))
    work()
    assert firm.project.snapshots.get(pk=snapshot["id"]).status == "failed"


def test_only_the_projects_admins_manage_sources(firm, stranger):
    for page in (firm.url("sources"), firm.url("source", firm.source.pk), firm.url("source-revoke", firm.source.pk)):
        assert firm.login("partner").post(page).status_code == 403
        assert stranger.login("admin").post(page).status_code == 404
    assert stranger.login("admin").get(stranger.url("source", firm.source.pk)).status_code == 404


class Puller:
    def __init__(self, firm, server):
        self.firm, self.server, self.admin = firm, server, firm.login("admin")

    def configure(self, *paths, **settings):
        urls = "\n".join(self.server.url + path for path in paths)
        return self.admin.post(
            self.firm.url("source", self.firm.source.pk), {"action": "pulls", "urls": urls} | settings
        )

    def sync(self):
        self.admin.post(self.firm.url("source-sync", self.firm.source.pk))
        work()
        return self.firm.source.syncs.latest("pk")

    def failures(self):
        return [failure["code"] for failure in self.sync().failures]


@pytest.fixture
def puller(firm, monkeypatch):
    monkeypatch.setenv("HCP_PRIVATE_NETWORKS", "127.0.0.1")
    with web_server() as server:
        server.pages |= {"/loan.txt": LOAN, "/lease.txt": LEASE}
        yield Puller(firm, server)


def test_each_sync_that_changes_something_makes_a_snapshot_that_shares_the_rest(firm, puller):
    puller.configure("/loan.txt", "/lease.txt")
    first = puller.sync().snapshot
    assert (puller.sync().status, firm.project.snapshots.count()) == ("unchanged", 1)

    puller.server.pages["/loan.txt"] = LOAN.replace("500万", "600万")
    second = puller.sync().snapshot
    shared = set(first.pins.values_list("document__name", "reading")) & set(
        second.pins.values_list("document__name", "reading")
    )
    assert ([name for name, _ in shared], second.pins.count()) == (["lease.txt"], 2)
    assert firm.api.verify(first.pk, RIGHT)["status"] == "pending_review"

    puller.server.pages["/loan.txt"] = LOAN
    assert puller.sync().status == "changed"
    assert firm.api.verify(first.pk, RIGHT)["status"] == "released"
    assert_audit_passes()


def test_a_url_that_fails_keeps_its_last_version_and_admins_hear_once(firm, puller):
    puller.configure("/loan.txt", "/lease.txt")
    puller.sync()
    puller.server.pages |= {"/loan.txt": (503, {}, b""), "/lease.txt": LEASE.replace("8000", "9000")}
    assert puller.sync().snapshot.pins.count() == 2
    assert puller.failures() == ["http_status"]
    assert len([alert for alert in alerts_to(firm) if "could not be pulled" in alert]) == 1
    assert "HTTP 503" in puller.admin.get(firm.url("source", firm.source.pk)).text


def test_an_unreadable_new_version_supersedes_nothing(firm, puller):
    puller.configure("/loan.txt")
    snapshot = puller.sync().snapshot
    puller.server.pages["/loan.txt"] = b""
    assert puller.sync().status == "failed"
    assert firm.api.verify(snapshot.pk, RIGHT)["status"] == "released"


def test_the_members_of_a_pulled_zip_have_versions_of_their_own(firm, puller):
    puller.configure("/all.zip")
    for rent in ("8000", "9000"):
        with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
            archive.writestr("loan.txt", LOAN)
            archive.writestr("lease.txt", LEASE.replace("8000", rent))
        puller.server.pages["/all.zip"] = packed.getvalue()
        assert puller.sync().snapshot.pins.count() == 2
    assert [document.name for document in firm.project.documents.exclude(superseded_by=None)] == ["lease.txt"]


def test_a_private_address_is_not_pulled_unless_the_operator_allows_it(firm, puller, monkeypatch):
    monkeypatch.delenv("HCP_PRIVATE_NETWORKS")
    puller.configure("/loan.txt")
    assert puller.failures() == ["private_address"]
    assert (puller.server.seen, refusals(firm)) == ([], [("pull.refused", "private_address")])


def test_redirects_stay_on_the_sources_hosts_and_the_credential_on_its_own(firm, puller):
    with web_server() as other:
        other.pages["/loan.txt"] = LOAN
        puller.server.pages |= {
            "/a": (302, {"Location": "/b"}, b""),
            "/b": (307, {"Location": f"{other.url}/loan.txt"}, b""),
        }
        puller.configure("/a", credential="X-Token: open-sesame")
        assert (puller.failures(), other.seen) == (["foreign_host"], [])
        puller.configure("/a", redirect_hosts=other.host)
        assert puller.sync().status == "changed"
    assert {seen.headers["X-Token"] for seen in puller.server.seen} == {"open-sesame"}
    assert "X-Token" not in other.seen[0].headers


def test_the_credential_is_stored_encrypted_and_is_not_lent_to_a_new_host(firm, puller):
    puller.configure("/loan.txt", credential="Authorization: Bearer open-sesame")
    firm.source.refresh_from_db()
    logged = str(list(firm.project.events.values_list("data")))
    assert "sesame" not in firm.source.credential + logged + puller.admin.get(firm.url("source", firm.source.pk)).text
    with web_server() as other:
        assert "enter the credential again" in Puller(firm, other).configure("/loan.txt").text


@pytest.mark.parametrize(
    ("page", "code"),
    [
        ((302, {"Location": "/x"}, b""), "bad_redirect"),
        ((302, {"Location": "file:///etc/passwd"}, b""), "bad_redirect"),
        ((206, {}, LOAN), "http_status"),
        ((200, {"Content-Length": 9999}, LOAN), "unreachable"),
        ((200, {"Content-Encoding": "gzip"}, gzip.compress(b"a" * 2**21)), "too_large"),
    ],
    ids=["loop", "file", "part", "cut short", "inflating"],
)
def test_a_bad_reply_brings_no_document(firm, puller, monkeypatch, page, code):
    monkeypatch.setattr(sync_files, "MAX_UPLOAD_MEGABYTES", 1)
    puller.server.pages["/x"] = page
    puller.configure("/x")
    assert (puller.failures(), firm.project.documents.count()) == ([code], 0)


def test_links_are_not_followed_and_the_servers_file_name_is_kept(firm, puller):
    named = {"Content-Disposition": "attachment; filename*=UTF-8''%E5%90%88%E5%90%8C.html"}
    puller.server.pages["/get?id=7"] = (200, named, '<html><p>第一条 见<a href="/loan.txt">附件</a>。</p></html>')
    puller.configure("/get?id=7")
    assert [pin.document.name for pin in puller.sync().snapshot.pins.all()] == ["合同.html"]
    assert len(puller.server.seen) == 1


def test_a_scheduled_source_is_pulled_when_it_is_due(firm, puller):
    puller.configure("/loan.txt", every_hours=6)
    for hours_ago, syncs in ((0, 1), (5, 1), (7, 2)):
        firm.source.syncs.update(created_at=timezone.now() - timedelta(hours=hours_ago))
        request_due_syncs()
        work()
        assert firm.source.syncs.count() == syncs


def test_a_purged_file_does_not_come_back_with_the_next_pull(firm, puller):
    puller.configure("/loan.txt", "/lease.txt")
    puller.sync()
    puller.admin.post(firm.url("document-purge", firm.project.documents.get(name="loan.txt").pk), {"understood": 1})
    assert [pin.document.name for pin in puller.sync().snapshot.pins.all()] == ["lease.txt"]
    documents = firm.project.documents.count()
    assert (puller.sync().snapshot, firm.project.documents.count()) == (None, documents)
