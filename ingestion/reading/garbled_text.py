"""Tells when characters are not the ones that were written."""

import re

_UNDECODED = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\uefff\uf100-\uf8ff\ufffd]")
_HAN = re.compile("[\u3400-\u9fff]")
# Where the bytes of Chinese, or glyph numbers, land when they are taken for characters.
_STRAY = re.compile(
    "[\xa1-\xa4\xa6\xa8-\xaf\xb8-\xd6\xd8-\xf6\xf8-\u024f\u0250-\u036f\u0700-\u1fff\u3400-\u4dbf\ua000-\uabff]"
)
_COMMONEST = frozenset(
    "的一是不在有人和为中以及或者方本合同条法定第年月日公司对按应当行用国大上出时要可其他于二三十元金业务款项期理工作"
    "為條國對應當時業務項與個這與"
)
_VOWELS = frozenset("aeiouAEIOU")
_ENOUGH = 80


def has_undecoded(text: str) -> bool:
    return _UNDECODED.search(text) is not None


def is_mojibake(text: str) -> bool:
    """Whether bytes were taken for characters that no Chinese or English text is made of."""
    text = "".join(text.split())
    return len(text) >= 4 and len(_STRAY.findall(text)) + len(_UNDECODED.findall(text)) > 0.3 * len(text)


def is_garbled(text: str) -> bool:
    """Judge all that one font says on a page."""
    text = "".join(text.split())
    if is_mojibake(text):
        return True
    han = _HAN.findall(text)
    if len(han) >= 8 and len("".join(han).encode("gb2312", "ignore")) < len(han) * 0.7:
        return len("".join(han).encode("big5", "ignore")) < len(han) * 1.6
    if len(set(han)) >= _ENOUGH // 2:
        return sum(character in _COMMONEST for character in han) < 0.03 * len(han)
    letters = [character for character in text if character.isascii() and character.isalpha()]
    if len(letters) >= _ENOUGH and len(set(letters)) >= 15 and not han:
        return sum(letter in _VOWELS for letter in letters) < 0.2 * len(letters)
    return False
