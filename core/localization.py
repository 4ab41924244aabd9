from collections.abc import Mapping

from django.utils.translation import get_language

from core.bilingual import Bilingual


def localized(wording: Bilingual | Mapping[str, str] | None) -> str:
    """Stored wording, in the language of the current request."""
    if not wording:
        return ""
    if not isinstance(wording, Bilingual):
        wording = Bilingual(wording["zh"], wording["en"])
    return wording.in_language(get_language())
