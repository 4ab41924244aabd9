import hashlib
from datetime import UTC, datetime
from typing import Any

import rfc8785


def sha256_of(content: bytes | str) -> str:
    return hashlib.sha256(content.encode() if isinstance(content, str) else content).hexdigest()


def canonical_sha256(value: Any) -> str:
    """The hash of a JSON value in RFC 8785 form, which anyone can reproduce."""
    return sha256_of(rfc8785.dumps(value))


def has_sha256(value: Any, expected: str) -> bool:
    """For values that someone may have tampered with, which need not have a canonical form at all."""
    try:
        return canonical_sha256(value) == expected
    except rfc8785.CanonicalizationError:
        return False


def canonical_time(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="microseconds")
