"""Ed25519 signatures over hashes. Keys and signatures are written in hex."""

from collections.abc import Iterable
from functools import cache
from typing import Literal

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from audit.keys import installation_keys

# Part of what is signed, so that a signature on one kind of thing never passes for another.
Kind = Literal["event", "checkpoint", "snapshot", "bundle"]


def sign(kind: Kind, digest: str) -> str:
    return _private_key(installation_keys("signing")[0]).sign(_message(kind, digest)).hex()


def public_keys() -> list[str]:
    """Today's key, then the former ones."""
    return [_private_key(seed).public_key().public_bytes_raw().hex() for seed in installation_keys("signing")]


def is_signed(kind: Kind, digest: str, signature: str, keys: Iterable[str]) -> bool:
    for key in keys:
        try:
            public = Ed25519PublicKey.from_public_bytes(bytes.fromhex(key))
            public.verify(bytes.fromhex(signature), _message(kind, digest))
        except (InvalidSignature, ValueError):
            continue
        return True
    return False


def _message(kind: Kind, digest: str) -> bytes:
    return f"hcp:{kind}:{digest}".encode()


@cache
def _private_key(seed: bytes) -> Ed25519PrivateKey:
    return Ed25519PrivateKey.from_private_bytes(seed)
