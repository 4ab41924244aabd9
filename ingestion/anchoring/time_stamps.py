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
        response = decode_timestamp_response(b64decode(receipt["response"]))
        VerifierBuilder(roots=certificates, nonce=nonce).build().verify_message(response, digest.encode())
    except (KeyError, ValueError, VerificationError) as error:
        raise AnchorError(f"the time stamp does not verify: {error}") from None
    return response.tst_info.gen_time
