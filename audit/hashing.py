import hashlib
from typing import Any

import rfc8785


def sha256_of(content: bytes | str) -> str:
    return hashlib.sha256(content.encode() if isinstance(content, str) else content).hexdigest()


def canonical_sha256(value: Any) -> str:
    """The hash of a JSON value in RFC 8785 form, which anyone can reproduce."""
    return sha256_of(rfc8785.dumps(value))
