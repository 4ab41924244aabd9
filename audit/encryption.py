"""Other systems' credentials, as they are stored."""

from base64 import urlsafe_b64encode

from cryptography.fernet import Fernet, InvalidToken, MultiFernet

from audit.keys import installation_keys


class UndecryptableError(Exception):
    """The value was encrypted under a secret that this installation no longer has."""


def encrypt(text: str) -> str:
    return _cipher().encrypt(text.encode()).decode()


def decrypt(token: str) -> str:
    try:
        return _cipher().decrypt(token).decode()
    except InvalidToken:
        raise UndecryptableError from None


def _cipher() -> MultiFernet:
    return MultiFernet([Fernet(urlsafe_b64encode(key)) for key in installation_keys("encryption")])
