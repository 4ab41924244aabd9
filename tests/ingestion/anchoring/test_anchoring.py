import json
from base64 import b64decode

import pytest
from django.utils import timezone

from ingestion.anchoring.workers import checkpoint_and_anchor
from tests.ingestion.anchoring.notary import NOTARY_TIME, antchain_notary
from tests.support.cast import RIGHT, work
from tests.support.tampering import alerts_to, assert_audit_passes, hcp_audit, past_triggers
from tests.support.witnesses import evm_chain, make_certificate, openssl, time_stamp_authority


@pytest.fixture
def authority(tmp_path, monkeypatch):
    with time_stamp_authority(tmp_path) as server:
        monkeypatch.setenv("HCP_TSA_URL", server.url)
        monkeypatch.setenv("HCP_TSA_ROOTS", str(tmp_path / "root.pem"))
        yield server


@pytest.fixture
def chain(monkeypatch):
    with evm_chain() as server:
        monkeypatch.setenv("HCP_EVM_URL", server.url)
        monkeypatch.setenv("HCP_EVM_PRIVATE_KEY", server.key)
        yield server


def a_minute_passes(firm):
    firm.project.anchors.filter(anchored_at=None).update(wake_at=timezone.now())
    checkpoint_and_anchor()
    work()
    return list(firm.project.anchors.order_by("pk"))


def pages(firm, snapshot):
    urls = (firm.url("snapshots"), firm.url("snapshot", snapshot), firm.url("audit-log"))
    return [firm.login("auditor").get(url).text for url in urls]


def test_with_no_witness_set_pages_say_signed_locally(firm, snapshot):
    assert a_minute_passes(firm) == []
    assert all("Signed locally only" in page and "Anchored outside" not in page for page in pages(firm, snapshot))


def test_roots_and_checkpoints_get_time_stamps_that_openssl_accepts(firm, snapshot, authority, tmp_path):
    anchors = a_minute_passes(firm)
    root, checkpoint = firm.project.snapshots.get().manifest.root, firm.project.checkpoints.get().sha256
    assert [anchor.digest for anchor in anchors] == [root, checkpoint]
    (tmp_path / "root.txt").write_text(root)
    (tmp_path / "stamp.tsr").write_bytes(b64decode(anchors[0].receipt["response"]))
    assert b"OK" in openssl(tmp_path, "ts -verify -data root.txt -in stamp.tsr -CAfile root.pem")
    assert all(len(seen.body) < 100 for seen in authority.seen)
    assert all("Anchored outside" in page for page in pages(firm, snapshot))
    assert_audit_passes()

    past_triggers("UPDATE anchoring_anchor SET anchored_at = anchored_at - interval '1 day' WHERE digest = %s", root)
    assert f"anchor {anchors[0].pk}: the witness gives the time" in hcp_audit()[1]


def test_only_the_newest_checkpoint_is_anchored_and_not_too_often(firm, snapshot, authority, monkeypatch):
    a_minute_passes(firm)
    for _ in range(2):
        firm.api.verify(snapshot, RIGHT)
        assert len(a_minute_passes(firm)) == 2
    monkeypatch.setenv("HCP_ANCHOR_MINUTES", "0")
    assert [anchor.digest for anchor in a_minute_passes(firm)[2:]] == [firm.project.checkpoints.latest("last").sha256]


def test_an_outage_delays_anchoring_is_visible_and_loses_nothing(firm, snapshot, authority):
    working, authority.pages["/"] = authority.pages["/"], (503, {}, b"")
    for _ in range(7):
        assert [anchor.anchored_at for anchor in a_minute_passes(firm)] == [None, None]
    assert all("HTTP 503" in page and "Anchored outside" not in page for page in pages(firm, snapshot))
    assert len(alerts_to(firm)) == 1
    assert firm.api.verify(snapshot, RIGHT)["status"] == "released"

    authority.pages["/"] = working
    assert all(anchor.anchored_at for anchor in a_minute_passes(firm))
    assert not any("HTTP 503" in page for page in pages(firm, snapshot))


def test_a_stamp_that_does_not_verify_is_no_anchor(firm, snapshot, authority, tmp_path, monkeypatch):
    monkeypatch.setenv("HCP_TSA_ROOTS", str(make_certificate(tmp_path, "another")))
    assert all("does not verify" in anchor.error["en"] for anchor in a_minute_passes(firm))
    authority.pages["/"] = "<html>Sign in</html>"
    assert not any(anchor.anchored_at for anchor in a_minute_passes(firm))


def test_hashes_are_anchored_on_an_evm_chain_once_each(firm, snapshot, chain, monkeypatch):
    monkeypatch.setenv("HCP_EVM_CONFIRMATIONS", "3")
    assert [(anchor.anchored_at, anchor.error) for anchor in a_minute_passes(firm)] == [(None, None)] * 2
    chain.tester.mine_blocks(2)
    anchors = a_minute_passes(firm)
    for anchor in anchors:
        assert anchor.anchored_at
        assert chain.tester.get_transaction_by_hash(anchor.receipt["transaction"])["data"] == f"0x{anchor.digest}"
    assert [json.loads(seen.body)["method"] for seen in chain.seen].count("eth_sendRawTransaction") == 2
    assert hcp_audit("--chain", chain.url)[0] == 0

    past_triggers(
        "UPDATE anchoring_anchor SET receipt = %s WHERE id = %s", json.dumps(anchors[1].receipt), anchors[0].pk
    )
    assert "holds another hash" in hcp_audit("--chain", chain.url)[1]


def test_a_dropped_transaction_is_sent_again_and_errors_hide_the_nodes_key(firm, snapshot, chain, monkeypatch):
    monkeypatch.setenv("HCP_EVM_CONFIRMATIONS", "9")
    empty = chain.tester.take_snapshot()
    a_minute_passes(firm)
    chain.tester.revert_to_snapshot(empty)
    assert [anchor.receipt for anchor in a_minute_passes(firm)] == [{}, {}]

    monkeypatch.setenv("HCP_EVM_URL", f"{chain.url}/secret-token")
    assert all(anchor.error and "secret-token" not in str(anchor.error) for anchor in a_minute_passes(firm))
    monkeypatch.setenv("HCP_EVM_URL", chain.url)
    monkeypatch.setenv("HCP_EVM_CONFIRMATIONS", "1")
    assert all(anchor.anchored_at for anchor in a_minute_passes(firm))


@pytest.mark.parametrize("chain_names", [["root"], ["root", "a-long-name-" * 5, "z"]])
def test_an_authority_may_send_its_certificates_in_any_order(firm, snapshot, authority, tmp_path, chain_names):
    others = [make_certificate(tmp_path, name) for name in chain_names[1:]]
    (tmp_path / "chain.pem").write_text("".join(path.read_text() for path in [tmp_path / "root.pem", *others]))
    with (tmp_path / "authority.cnf").open("a") as settings:
        settings.write("certs = chain.pem\n")
    anchors = a_minute_passes(firm)
    assert [(bool(anchor.anchored_at), anchor.error) for anchor in anchors] == [(True, None)] * 2
    assert_audit_passes()


def test_anchors_pass_the_audit_once_the_node_no_longer_finds_transactions_by_hash(firm, snapshot, chain):
    chain.tester.mine_blocks(5)
    first, _ = a_minute_passes(firm)
    past_triggers("UPDATE anchoring_anchor SET receipt = receipt - 'block' WHERE id = %s", first.pk)
    chain.tester.mine_blocks(5)
    node = chain.pages["/"]
    chain.pages["/"] = lambda body: (404, {}, b"") if b"eth_getTransactionByHash" in body else node(body)
    assert hcp_audit("--chain", chain.url)[0] == 0

    past_triggers("UPDATE anchoring_anchor SET anchored_at = anchored_at - interval '1 day' WHERE id = %s", first.pk)
    assert "is not in the block" in hcp_audit("--chain", chain.url)[1]


@pytest.fixture
def notary(monkeypatch):
    with antchain_notary() as server:
        customer = "user_type=ENTERPRISE,cert_type=UNIFIED_SOCIAL_CREDIT_CODE,cert_no=91310000X,cert_name=青岚 律所"
        settings = {"URL": server.url, "ACCESS_KEY": "firm", "SECRET": server.secret, "CUSTOMER": customer}
        for name, value in settings.items():
            monkeypatch.setenv(f"HCP_ANTCHAIN_{name}", value)
        yield server


def test_hashes_are_lodged_with_antchain_once_each_and_read_back(firm, snapshot, notary):
    notary.is_pending = True
    assert all("TX_NOT_FOUND" in anchor.error["en"] for anchor in a_minute_passes(firm))
    notary.is_pending = False
    anchors = a_minute_passes(firm)
    assert [text["notary_content"] for text in notary.texts.values()] == [anchor.digest for anchor in anchors]
    assert all(anchor.anchored_at == NOTARY_TIME for anchor in anchors)
    assert all("Anchored outside" in page for page in pages(firm, snapshot))
    assert hcp_audit("--antchain")[0] == 0

    notary.texts[anchors[0].receipt["transaction"]]["notary_content"] = "0" * 64
    assert "holds another hash" in hcp_audit("--antchain")[1]


def test_antchain_anchors_nothing_with_a_wrong_secret_or_an_unsigned_reply(firm, snapshot, notary, monkeypatch):
    notary.signs_replies = False
    assert all(anchor.error and not anchor.receipt for anchor in a_minute_passes(firm))
    monkeypatch.setenv("HCP_ANTCHAIN_SECRET", "mistyped")
    assert all("INVALID_SIGNATURE" in anchor.error["en"] for anchor in a_minute_passes(firm))
