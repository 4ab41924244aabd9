import io
import json
import os
import re
import shutil
import subprocess
import sys
import zipfile
from unicodedata import normalize

import pymupdf
import pytest
from django.conf import settings

from accounts.keys import create_key
from audit.hashing import canonical_sha256, sha256_of
from audit.signing import public_keys, sign
from ingestion.anchoring.workers import checkpoint_and_anchor
from ingestion.reading.typesetting import typeset
from tests.support.cast import LOAN, RIGHT, WRONG, Api, work
from tests.support.tampering import hcp_audit, overwrite_file, past_triggers
from tests.support.witnesses import make_certificate, time_stamp_authority


def export(firm, run):
    reply = firm.api.client.get(f"/api/v1/runs/{run['id']}/bundle/", headers={"Accept": "application/zip"})
    assert reply.status_code == 200, reply.content
    with zipfile.ZipFile(io.BytesIO(b"".join(reply.streaming_content))) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def packed(files, folder):
    with zipfile.ZipFile(path := folder / "bundle.zip", "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def test_a_bundle_is_checked_on_a_machine_with_no_database_and_no_secret(firm, corrected, tmp_path):
    files = export(firm, corrected)
    assert files[f"sources/{sha256_of(LOAN)}.txt"] == LOAN.encode()
    key = firm.api.get("public-keys/").json()["keys"][0]
    elsewhere = {name: value for name, value in os.environ.items() if not name.startswith("HCP_")}
    command = [sys.executable, settings.ASSETS / "manage.py", "audit", packed(files, tmp_path), "--public-key", key]
    result = subprocess.run(
        command, env=elsewhere | {"HCP_HOME": str(tmp_path / "none")}, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stderr
    assert f"Run {corrected['id']} on {corrected['snapshot']} is released" in result.stdout
    assert "Signed locally only" in result.stdout
    assert "bundle.exported" in firm.actions()


def test_the_report_shows_both_texts_the_passage_the_signers_and_the_versions(firm, corrected):
    with pymupdf.open(stream=export(firm, corrected)["report.pdf"]) as report:
        text = "".join(normalize("NFKC", "".join(page.get_text() for page in report)).split())
        highlights = [
            shape for page in report for shape in page.get_drawings() if shape["fill"] and shape["fill"][2] < 0.7
        ]
    models = list(corrected["models"].values())
    for expected in (
        WRONG,
        RIGHT,
        "第一条",
        "firm-counsel2",
        "Policyversion1",
        public_keys()[0],
        "Answerreleased",
        *models,
    ):
        assert "".join(expected.split()) in text
    assert highlights


def test_the_report_shows_a_cited_pdf_page(firm):
    with pymupdf.open() as pdf:
        pdf.new_page().insert_text((72, 90), "1. The Buyer shall pay each invoice within 45 days of its date.")
        document = firm.api.upload("terms.pdf", pdf.tobytes()).json()["id"]
    work()
    snapshot = firm.api.post("snapshots/", {"documents": [document]}).json()["id"]
    run = firm.api.verify(snapshot, "The Buyer shall pay each invoice within 45 days of its date.")
    with pymupdf.open(stream=export(firm, run)["report.pdf"]) as report:
        assert len(report[-1].get_images()) == 1


def test_any_changed_missing_or_added_file_is_named(firm, corrected, tmp_path):
    files = export(firm, corrected)
    for name in set(files) - {"contents.json"}:
        assert f"{name} was changed" in hcp_audit(packed(files | {name: files[name] + b" "}, tmp_path))[1]
        assert f"{name} is missing" in hcp_audit(packed({n: c for n, c in files.items() if n != name}, tmp_path))[1]
    assert "extra.pdf was added" in hcp_audit(packed(files | {"extra.pdf": b"x"}, tmp_path))[1]
    code, output = hcp_audit(packed(files, tmp_path), "--public-key", "ab" * 32)
    assert (code, "not signed by the given public key" in output) == (1, True)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (WRONG, RIGHT, "does not match its audit event"),
        ('"actor": "system"', '"actor": "user:1"', "does not match its signature"),
        ('"name": "loan.txt"', '"name": "lease.txt"', "is not in the snapshot's manifest"),
        ('"status": "released"', '"status": "rejected"', "is not the one that was logged"),
    ],
    ids=["verdict", "event", "manifest", "status"],
)
def test_the_proofs_inside_hold_apart_from_the_outer_signature(firm, corrected, tmp_path, old, new, words):
    files = export(firm, corrected)
    files["record.json"] = files["record.json"].replace(old.encode(), new.encode())
    hashes = {name: sha256_of(content) for name, content in files.items() if name != "contents.json"}
    files["contents.json"] = json.dumps(
        {"version": 1, "files": hashes, "signature": sign("bundle", canonical_sha256(hashes))}
    )
    code, output = hcp_audit(packed(files, tmp_path))
    assert (code, words in output) == (1, True), output


def test_a_bundle_may_be_unpacked_or_packed_again_and_its_key_given_as_a_file(firm, snapshot, tmp_path):
    shutil.unpack_archive(packed(export(firm, firm.api.verify(snapshot, RIGHT)), tmp_path), tmp_path / "outer/证据")
    (tmp_path / "outer/证据/.DS_Store").write_text("litter")
    (tmp_path / "key.txt").write_text(hcp_audit("--show-key")[1], encoding="utf-16")
    again = shutil.make_archive(str(tmp_path / "again"), "zip", tmp_path / "outer")
    for bundle in (tmp_path / "outer/证据", again):
        assert hcp_audit(bundle, "--public-key", tmp_path / "key.txt")[0] == 0


def test_what_is_no_bundle_or_no_key_gets_a_sentence(tmp_path):
    (tmp_path / "notes.txt").write_text("hello")
    assert "is not an evidence bundle" in hcp_audit(tmp_path / "notes.txt")[1]
    assert "is not an evidence bundle" in hcp_audit(tmp_path / "missing.zip")[1]
    assert "has no contents.json" in hcp_audit(packed({"a": "b"}, tmp_path))[1]
    assert hcp_audit(packed({"contents.json": "[" * 100_000}, tmp_path))[0] == 2
    assert "neither 64 hex digits" in hcp_audit(tmp_path, "--public-key", "abc")[1]


def test_a_bundle_holds_no_file_or_name_of_documents_that_the_run_did_not_cite(firm):
    snapshot = firm.api.seal(loan=LOAN, merger="并购协议\n第一条 交割日为六月三十日。")
    record = export(firm, firm.api.verify(snapshot, RIGHT))
    assert len([name for name in record if name.startswith("sources/")]) == 1
    assert b"merger" not in record["record.json"]


def test_time_stamps_in_a_bundle_are_checked_against_a_given_authority(firm, snapshot, tmp_path, monkeypatch):
    run = firm.api.verify(snapshot, RIGHT)
    checkpoint_and_anchor()
    firm.api.verify(snapshot, WRONG)
    with time_stamp_authority(tmp_path) as server, monkeypatch.context() as patch:
        patch.setenv("HCP_TSA_URL", server.url)
        patch.setenv("HCP_TSA_ROOTS", str(tmp_path / "root.pem"))
        checkpoint_and_anchor()
        work()
    files = export(firm, run)
    bundle, events = packed(files, tmp_path), len(json.loads(files["record.json"])["events"])
    assert "not checked; give --authority" in hcp_audit(bundle)[1]
    code, output = hcp_audit(bundle, "--authority", tmp_path / "root.pem")
    assert (code, "the snapshot (checked)" in output, f"{events} of the events (checked)" in output) == (0, True, True)
    assert hcp_audit(bundle, "--authority", make_certificate(tmp_path, "another"))[0] == 1


def test_nothing_altered_is_exported(firm, snapshot):
    path = f"runs/{firm.api.verify(snapshot, RIGHT)['id']}/bundle/"
    overwrite_file(firm.project.documents.get(), "other")
    assert firm.api.get(path).json()["code"] == "damaged"
    overwrite_file(firm.project.documents.get(), LOAN)
    past_triggers("UPDATE grounding_run SET question = 'other'")
    assert "does not match its audit event" in firm.api.get(path).json()["detail"]


def test_exporting_takes_the_audit_scope_or_a_senior_role(firm, stranger, snapshot):
    run = firm.api.verify(snapshot, WRONG)["id"]
    assert Api(create_key(firm.project, "app", ["verify"], actor=None)[1]).get(f"runs/{run}/bundle/").status_code == 403
    assert stranger.api.get(f"runs/{run}/bundle/").status_code == 404
    assert firm.login("assistant").get(firm.url("run-bundle", run)).status_code == 403
    auditor = firm.login("auditor")
    assert firm.url("run-bundle", run) in auditor.get(firm.url("run", run)).text
    assert b"".join(auditor.get(firm.url("run-bundle", run)).streaming_content).startswith(b"PK")


@pytest.mark.parametrize("shift", range(12))
def test_a_long_report_loses_nothing_at_a_page_break(shift):
    style = re.search("<style>.*</style>", (settings.ASSETS / "templates/compliance/report.html").read_text(), re.S)[0]
    block = '<h2>标题</h2><div><p>a</p></div><p>1. b</p><div class="passage"><p class="muted">c</p><p>甲方</p></div>'
    html = style + "<p>line</p>" * shift + block * 60 + f"<p>{'乙' * 5000}</p>"
    with pymupdf.open(stream=typeset(html, [], "")) as report:
        text = "".join(page.get_text() for page in report)
    assert (text.count("甲方"), text.count("乙")) == (60, 5000)
