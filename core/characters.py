"""Same-length respellings of text, so that an offset into one is an offset into the other."""

import re
import unicodedata

# Unicode's Equivalent_Unified_Ideograph for the radicals that fonts draw with a whole character's glyph.
_SUPPLEMENT = (
    "⺁厂⺇几⺐尢⺒巳⺓幺⺛旡⺝月⺟母⺠民⺩王⺫目⺬示⺯糹⺱罓⺺肀⺼肉⻁虎⻄西⻅见⻆角⻇𧢲⻈讠⻉贝⻋车⻐钅"
    "⻑長⻒镸⻓长⻔门⻗雨⻘青⻙韦⻚页⻛风⻜飞⻝食⻠饣⻡𩠐⻢马⻣骨⻤鬼⻥鱼⻦鸟⻧卤⻨麦⻩黄⻪黾⻫斉⻬齐⻭歯"
    "⻮齿⻯竜⻰龙⻱龜⻲亀⻳龟"
)
_IDEOGRAPHS = {
    chr(code): unicodedata.normalize("NFKC", chr(code)) for code in (*range(0x2F00, 0x2FD6), *range(0xF900, 0xFA6E))
} | dict(zip(_SUPPLEMENT[::2], _SUPPLEMENT[1::2], strict=True))
_IDEOGRAPHS["⼾"] = "户"  # NFKC gives the traditional 戶, but simplified fonts share this glyph with 户
# Only those that the words of structure are written with.
_TRADITIONAL = (
    "條条編编節节項项錄录則则兩两貳贰陸陆︰:稱称簡简統统應应買买賣卖貸贷證证擔担權权債债務务託托發发讓让"
    "許许購购貨货運运單单勞劳動动規规約约據据辦办頁页協协議议書书"
)
_PLAIN = (
    _IDEOGRAPHS
    | {chr(code): chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)}
    | dict.fromkeys("\r\xa0\u3000\u202f\ufeff\u2060" + "".join(map(chr, range(0x2000, 0x200E))), " ")
    | dict.fromkeys("\f\v\x85\u2028\u2029", "\n")
    | dict(zip(_TRADITIONAL[::2], _TRADITIONAL[1::2], strict=True))
)
_IDEOGRAPH_PATTERN = re.compile(f"[{''.join(_IDEOGRAPHS)}]")
_PLAIN_PATTERN = re.compile(f"[{''.join(_PLAIN)}]")
_UNSTORABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f\ud800-\udfff\ufffe\uffff]")
_SUPERSCRIPTS = str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")
_RAISABLE = re.compile(r"\s*[-+−]?\d{1,3}(?:,\d{1,3})*\s*")
_WIDE = re.compile("[\u2e80-\u9fff\uf900-\ufaff\ufe30-\ufe4f\uff00-\uff60\U00020000-\U0003ffff]")


def with_ideographs(text: str) -> str:
    """Replace look-alike radicals, an artefact of PDF fonts, by the characters that the page shows."""
    return _IDEOGRAPH_PATTERN.sub(lambda match: _IDEOGRAPHS[match[0]], text)


def plain(text: str) -> str:
    """The spelling that structure patterns are written for."""
    return _PLAIN_PATTERN.sub(lambda match: _PLAIN[match[0]], text)


def storable(text: str) -> str:
    """Replace what PostgreSQL or JSON cannot hold."""
    return _UNSTORABLE.sub("\ufffd", text)


def is_wide(text: str) -> bool:
    """Whether any of the text is in a script that puts no spaces between words."""
    return _WIDE.search(text) is not None


def raised(text: str) -> str:
    """Superscript digits, so that 10⁶ or a footnote's mark after an amount does not read as more digits."""
    return text.translate(_SUPERSCRIPTS) if _RAISABLE.fullmatch(text) else text
