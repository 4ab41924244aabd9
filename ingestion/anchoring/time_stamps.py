"""RFC 3161 time stamps. What is stamped is the 64 characters of a hash."""

from base64 import b64decode, b64encode
from datetime import datetime
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import requests
from cryptography import x509
from rfc3161_client import (
    HashAlgorithm,
    TimestampRequestBuilder,
    VerificationError,
    VerifierBuilder,
    decode_timestamp_response,
)

from ingestion.anchoring.errors import AnchorError

TIMEOUT_SECONDS = 30
# Which element to enter at each depth of a reply: its token, the token's content, the signed data, its certificates.
PATH_TO_CERTIFICATES = (0, 1, 1, 0, 3)


def request_stamp(url: str, roots: str, digest: str) -> tuple[dict[str, Any], datetime]:
    """The receipt and its time. `roots` is a PEM file of the authority's root certificates."""
    query = TimestampRequestBuilder().data(digest.encode()).hash_algorithm(HashAlgorithm.SHA256).build()
    authority = urlsplit(url).hostname
    try:
        headers = {"Content-Type": "application/timestamp-query"}
        response = requests.post(url, query.as_bytes(), headers=headers, timeout=TIMEOUT_SECONDS)
    except requests.RequestException as error:
        raise AnchorError(f"{authority}: {type(error).__name__}") from None
    if not response.ok:
        raise AnchorError(f"{authority}: HTTP {response.status_code}")
    receipt = {"authority": authority, "response": b64encode(response.content).decode()}
    return receipt, stamped_at(receipt, roots, digest, nonce=query.nonce)


def stamped_at(receipt: dict[str, Any], roots: str, digest: str, nonce: int | None = None) -> datetime:
    """The time that the receipt proves, or AnchorError."""
    try:
        certificates = x509.load_pem_x509_certificates(Path(roots).read_bytes())
    except (OSError, ValueError):
        raise AnchorError(f"the authority's root certificate cannot be read from “{roots}”") from None
    try:
        response = decode_timestamp_response(_with_certificates_sorted(b64decode(receipt["response"])))
        VerifierBuilder(roots=certificates, nonce=nonce).build().verify_message(response, digest.encode())
    except (LookupError, ValueError, VerificationError) as error:
        raise AnchorError(f"the time stamp does not verify: {error}") from None
    return response.tst_info.gen_time


def _with_certificates_sorted(reply: bytes) -> bytes:
    """Authorities list their certificates in any order, and the parser takes only DER's. No signature covers it."""
    inside = reply
    for index in PATH_TO_CERTIFICATES:
        if len(elements := _elements(inside)) <= index:
            return reply
        inside = elements[index][1]
    return reply.replace(inside, b"".join(sorted(whole for whole, _ in _elements(inside))), 1)


def _elements(encoded: bytes) -> list[tuple[bytes, bytes]]:
    """Each of a run of DER elements: whole, and without its tag and length."""
    elements, at = [], 0
    while at < len(encoded):
        start, length = at + 2, encoded[at + 1]
        if length > 0x7F:
            start += length - 0x80
            length = int.from_bytes(encoded[at + 2 : start])
        elements.append((encoded[at : start + length], encoded[start : start + length]))
        at = start + length
    return elements
