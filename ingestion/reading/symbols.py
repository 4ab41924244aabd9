"""Check boxes, bullets and signs, which symbol fonts store under other characters' codes."""

import re

UNTICKED, TICKED = "☐", "☑"
EMPTY_BOXES = "☐□❏❐❑❒◻"
TICKS = "✓✔√✗✘×Xx"

_GREEK = "αβχδεφγηιϕκλμνοπθρστυϖωξψζ"
_FONTS = {
    "wingdings": dict(zip(b"lnopqruvx\x9f\xa1\xa7\xa8\xd8\xfb\xfc\xfd\xfe", "●■☐☐☐☐◆◆☑•○▪☐•✗✓☑☑", strict=True)),
    "wingdings2": dict(zip(b"*OPQRST\x97\xa2\xa3", "☐✗✓☑☑☑☑•■☐", strict=True)),
    "zapfdingbats": dict(zip(b"345678Hlnopqru", "✓✓✗✗✗✗★●■☐☐☐☐◆", strict=True)),
    "symbol": dict(zip(b"\xa0\xa3\xb3\xb1\xb4\xb8\xb9\xbb\xb7\xb0\xd6DSW", "€≤≥±×÷≠≈•°√ΔΣΩ", strict=True))
    | dict(zip(b"abcdefghijklmnopqrstuvwxyz", _GREEK, strict=True))
    | {code: chr(code) for code in b" !%()+,-./0123456789:;<=>[]"},
}
# Word's gallery offers Wingdings' shadowed boxes as mere bullets.
_DECORATIVE = "pqr\uf070\uf071\uf072❏❐❑❒"


def check_box(is_ticked: bool) -> str:
    return TICKED if is_ticked else UNTICKED


def is_symbol_font(font: str) -> bool:
    return _family(font) in _FONTS


def from_symbol_font(text: str, font: str) -> str:
    if (signs := _FONTS.get(_family(font))) is None:
        return text
    return "".join(
        signs.get(ord(character) & 0xFF, character)
        if character < "\u0100" or "\uf000" <= character <= "\uf0ff"
        else character
        for character in text
    )


def bullet(written: str, font: str) -> str:
    """A list's bullet. In a checklist it is a box, and its state matters."""
    shown = from_symbol_font(written, font)
    if len(shown) == 1 and shown in f"{EMPTY_BOXES}☑☒" and written not in _DECORATIVE:
        return check_box(shown not in EMPTY_BOXES)
    return "•"


def _family(font: str) -> str:
    return re.sub(r"^\w{6}\+|[\s-]|regular|mt$", "", font.lower())
