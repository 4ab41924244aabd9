import hashlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from audit.encryption import UndecryptableError, decrypt, encrypt
from audit.hashing import sha256_of
from audit.merkle import MerkleTree, root_from
from audit.signing import is_signed, public_keys, sign


def rfc_6962_root(leaves):
    if len(leaves) == 1:
        return hashlib.sha256(b"\0" + leaves[0].encode()).digest()
    split = 1 << (len(leaves) - 1).bit_length() - 1
    return hashlib.sha256(b"\1" + rfc_6962_root(leaves[:split]) + rfc_6962_root(leaves[split:])).digest()


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.integers(1, 70))
def test_each_leaf_and_no_other_leads_to_the_root_that_the_rfc_defines(size):
    leaves = [sha256_of(str(number)) for number in range(size)]
    tree = MerkleTree(leaves)
    assert tree.root == rfc_6962_root(leaves).hex()
    for index, leaf in enumerate(leaves):
        assert root_from(leaf, tree.path(index)) == tree.root
        assert root_from(sha256_of("other"), tree.path(index)) != tree.root


def test_a_signature_holds_for_one_kind_one_hash_and_one_key():
    signature, keys = sign("event", "a" * 64), public_keys()
    assert is_signed("event", "a" * 64, signature, keys)
    assert not is_signed("checkpoint", "a" * 64, signature, keys)
    assert not is_signed("event", "b" * 64, signature, keys)
    assert not is_signed("event", "a" * 64, signature, ["c" * 64, "no key"])
    assert not is_signed("event", "a" * 64, "no signature", keys)


def test_a_former_secret_still_verifies_and_decrypts_once_it_is_listed(settings, monkeypatch):
    former, signature, token = settings.SECRET_KEY, sign("event", "a" * 64), encrypt("口令")
    settings.SECRET_KEY = "another secret"
    assert not is_signed("event", "a" * 64, signature, public_keys())
    with pytest.raises(UndecryptableError):
        decrypt(token)

    monkeypatch.setenv("HCP_FORMER_SECRET_KEYS", former)
    assert is_signed("event", "a" * 64, signature, public_keys())
    assert decrypt(token) == "口令"
    assert not is_signed("event", "a" * 64, sign("event", "a" * 64), public_keys()[1:])
