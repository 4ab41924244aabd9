"""The installation's keys. They are derived from its secret, so every machine has them and no database does."""

import hashlib
from functools import cache

import environ
from django.conf import settings


def installation_keys(purpose: str) -> list[bytes]:
    """32 bytes for this purpose from today's secret, then from each former one."""
    secrets = [settings.SECRET_KEY, *environ.Env().list("HCP_FORMER_SECRET_KEYS", default=[])]
    return [_derive(secret, purpose) for secret in secrets]


@cache
def _derive(secret: str, purpose: str) -> bytes:
    # Slow on purpose: the public key lets anyone test guesses at a weak secret.
    return hashlib.scrypt(secret.encode(), salt=f"hcp:{purpose}".encode(), n=2**14, r=8, p=1, dklen=32)
