from allauth.mfa.adapter import DefaultMFAAdapter

from audit import encryption


class EncryptingAdapter(DefaultMFAAdapter):
    """Keeps TOTP secrets out of reach of someone who can only read the database."""

    def encrypt(self, text: str) -> str:
        return encryption.encrypt(text)

    def decrypt(self, encrypted_text: str) -> str:
        return encryption.decrypt(encrypted_text)
