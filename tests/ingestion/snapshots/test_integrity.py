from pathlib import Path

import pytest
from django.conf import settings as django_settings
from django.core.files.storage import default_storage

from audit.checkpoints import stored_copies, write_checkpoint
from ingestion.documents.file_store import storage_path
from ingestion.snapshots.integrity import sweep
from tests.support.cast import LOAN, RIGHT
from tests.support.tampering import alerts_to, assert_audit_passes, overwrite_file, past_triggers


@pytest.fixture(autouse=True)
def _always_due(monkeypatch):
    monkeypatch.setenv("HCP_SWEEP_HOURS", "0")


def state(firm, snapshot):
    return firm.api.get(f"snapshots/{snapshot}/").json()["status"]


def test_a_snapshots_page_shows_its_hashes_and_says_who_vouches(firm, stranger, snapshot):
    document, shown = firm.project.documents.get(), firm.api.get(f"snapshots/{snapshot}/").json()
    page = firm.login("assistant").get(firm.url("snapshot", snapshot)).text
    for expected in (document.sha256, document.reading.text_sha256, shown["merkle_root"], "Signed locally only"):
        assert expected in page
    assert "第三条" in firm.login("assistant").get(firm.url("snapshot-search", snapshot), {"q": "违约金"}).text
    assert stranger.login("admin").get(stranger.url("snapshot", snapshot)).status_code == 404


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (LOAN.replace("500", "5000"), "so has its content"),
        (LOAN + "\n\n", "same text, other bytes"),
        (None, "is missing"),
    ],
    ids=["content", "bytes", "missing"],
)
def test_the_sweep_quarantines_and_the_right_file_lifts_it(firm, snapshot, content, cause):
    document = firm.project.documents.get()
    if content:
        overwrite_file(document, content)
    else:
        default_storage.delete(storage_path(firm.project.pk, document.sha256))
    sweep()
    sweep()
    [alert] = alerts_to(firm)
    assert all(part in alert for part in (snapshot, "loan.txt", cause))
    refused = firm.api.post("verifications/", {"snapshot": snapshot, "answer": RIGHT})
    assert (refused.status_code, "loan.txt" in refused.json()["detail"]) == (409, True)

    overwrite_file(document, LOAN)
    sweep()
    assert firm.api.verify(snapshot, RIGHT)["status"] == "released"
    assert_audit_passes()


def test_uploading_the_right_file_again_lifts_the_quarantine_at_once(firm, snapshot):
    overwrite_file(firm.project.documents.get(), LOAN * 2)
    firm.login("admin").post(firm.url("snapshot-check", snapshot))
    assert state(firm, snapshot) == "quarantined"
    firm.api.upload("loan.txt", LOAN)
    assert (state(firm, snapshot), firm.project.documents.count()) == ("sealed", 1)


@pytest.mark.parametrize(
    "damage",
    [
        lambda document: overwrite_file(document, LOAN.replace("500", "900")),
        lambda _: past_triggers("UPDATE ingestion_storedchunk SET text = replace(text, '500', '900')"),
        lambda _: past_triggers(
            "UPDATE ingestion_storedreading SET content = content || ' '::bytea,"
            " sha256 = encode(sha256(content || ' '::bytea), 'hex')"
        ),
    ],
    ids=["file", "chunk", "reading and its hash"],
)
def test_a_run_that_uses_damaged_text_releases_nothing_and_quarantines(firm, snapshot, damage):
    assert firm.api.verify(snapshot, RIGHT)["status"] == "released"
    damage(firm.project.documents.get())
    run = firm.api.verify(snapshot, RIGHT)
    assert (run["status"], run["answer"], state(firm, snapshot)) == ("failed", None, "quarantined")
    sweep()
    assert state(firm, snapshot) == "quarantined"


def test_only_snapshots_that_hold_the_damaged_file_are_quarantined(firm, snapshot):
    other = firm.api.seal(lease="租赁合同\n第一条 月租金为8000元。")
    overwrite_file(firm.project.documents.get(name="loan.txt"), "")
    sweep()
    assert (state(firm, snapshot), state(firm, other)) == ("quarantined", "sealed")


@pytest.fixture
def bucket(settings, s3_server):
    settings.STORAGES = settings.STORAGES | {
        "default": {"BACKEND": "storages.backends.s3.S3Storage", "OPTIONS": {"bucket_name": "hcp"}}
    }
    return s3_server


def test_files_in_s3_are_sealed_checked_restored_and_purged(bucket, firm, django_capture_on_commit_callbacks):
    snapshot = firm.api.seal(loan=LOAN)
    document = firm.project.documents.get()
    stored = bucket.Object(storage_path(firm.project.pk, document.sha256))
    assert stored.get()["Body"].read() == LOAN.encode()
    assert not Path(django_settings.HCP_HOME.root, "files", stored.key).exists()
    assert firm.api.verify(snapshot, RIGHT)["status"] == "released"

    for damage in (lambda: stored.put(Body=b"other"), stored.delete):
        damage()
        assert firm.api.verify(snapshot, RIGHT)["status"] == "failed"
        firm.api.upload("loan.txt", LOAN)
        assert state(firm, snapshot) == "sealed"

    with django_capture_on_commit_callbacks(execute=True):
        firm.login("admin").post(firm.url("document-purge", document.pk), {"understood": 1})
        write_checkpoint(firm.project.pk)
    assert [each.key for each in bucket.objects.all()] == list(stored_copies(firm.project.pk))
    assert_audit_passes()
