"""Cuts RTF into control words and decoded text, leaving out the groups that a page does not show."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from ingestion.reading.symbols import is_symbol_font

_TOKEN = re.compile(rb"\\([a-zA-Z]+)(-?\d{1,10})? ?|((?:\\'[\da-fA-F]{2}|\\[\\{}]|[^\\{}])++)|\\(.)|([{}])", re.S)
_ESCAPE = re.compile(rb"\\'([\da-fA-F]{2})|\\([\\{}])|[\r\n]")
_CHARACTER_SETS = {0: "cp1252", 128: "cp932", 129: "cp949", 134: "gb18030", 136: "cp950", 161: "cp1253", 204: "cp1251"}
_CHARACTERS = {
    "tab": "\t", "emdash": "—", "endash": "–", "lquote": "‘", "rquote": "’", "ldblquote": "“", "rdblquote": "”",
    "bullet": "•", "emspace": " ", "enspace": " ", "~": "\xa0", "_": "-",
}  # fmt: skip
_NOT_SHOWN = frozenset({
    "colortbl", "stylesheet", "info", "header", "headerl", "headerr", "headerf", "footer", "footerl", "footerr",
    "footerf", "pict", "object", "mmath", "nonshppict", "shprslt", "sp", "nonesttables", "annotation", "xe", "tc",
    "ftnsep", "ftnsepc", "pn", "listtable", "listoverridetable",
})  # fmt: skip
# Of the groups that a reader may skip (\*), those that hold something shown.
_SHOWN = frozenset({"fldinst", "formfield", "shpinst", "shppict", "footnote"})


class Word(NamedTuple):
    name: str
    number: int | None = None


class Text(NamedTuple):
    text: str
    font: str


@dataclass(frozen=True, slots=True)
class _State:
    font: int = 0
    fallback: int = 1  # how many bytes after a Unicode character repeat it for old readers
    skipped: bool = False
    in_font_table: bool = False


def tokens(data: bytes) -> Iterator[Word | Text]:
    """Raises ValueError if the file is cut short."""
    tokenizer, position = _Tokenizer(), 0
    while match := _TOKEN.match(data, position):
        position = match.end()
        name = (match[1] or match[4] or b"").decode("latin-1")
        if match[5]:
            yield from tokenizer.brace(match[5].decode())
            if len(tokenizer.states) == 1:
                return
        elif match[3]:
            yield from tokenizer.text(_ESCAPE.sub(_unescaped, match[3]))
        elif name == "bin":
            position += max(0, int(match[2] or 0))
        elif name not in "{}":
            yield from tokenizer.word("par" if name in "\r\n" else name, int(match[2]) if match[2] else None)
    raise ValueError("A group is never closed")


def _unescaped(escape: re.Match[bytes]) -> bytes:
    return bytes.fromhex(escape[1].decode()) if escape[1] else escape[2] or b""


class _Tokenizer:
    def __init__(self) -> None:
        self.states = [_State()]
        self.code_page = "cp1252"
        self.default_font = 0
        self.font_names: dict[int, str] = {}
        self.font_pages: dict[int, str] = {}
        self.to_skip = 0
        self.high_surrogate = 0
        self.is_optional = False

    def brace(self, brace: str) -> Iterator[Word]:
        self.states.append(self.states[-1]) if brace == "{" else self.states.pop()
        self.to_skip = 0
        yield Word(brace)

    def text(self, raw: bytes) -> Iterator[Text]:
        state = self.states[-1]
        raw, self.to_skip = raw[self.to_skip :], max(0, self.to_skip - len(raw))
        font = self.font_names.get(state.font, "")
        if state.skipped or not raw:
            return
        if state.in_font_table:
            self.font_names[state.font] = font + raw.decode("latin-1").strip(";")
            return
        page = self.font_pages.get(state.font, self.code_page)
        # Chinese systems write Chinese under a Western font too, and leave it to the file's code page.
        page = self.code_page if page == "cp1252" and re.search(rb"[\x81-\xfe]{2}", raw) else page
        yield Text(raw.decode("latin-1" if is_symbol_font(font) else page, "replace"), font)

    def word(self, name: str, number: int | None) -> Iterator[Word | Text]:
        state = self.states[-1]
        is_optional, self.is_optional = self.is_optional, name == "*"
        if state.skipped or name == "*":
            return
        if name in _NOT_SHOWN or (is_optional and name not in _SHOWN):
            self.states[-1] = replace(state, skipped=True)
        self._note_encoding(name, number or 0)
        if name == "u" and not state.in_font_table:
            yield from self._unicode((number or 0) % 0x10000, state)
        elif name in _CHARACTERS:
            yield Text(_CHARACTERS[name], "")
        else:
            yield Word(name, number)

    def _note_encoding(self, name: str, number: int) -> None:
        state = self.states[-1]
        match name:
            case "fonttbl":
                self.states[-1] = replace(state, in_font_table=True)
            case "f" | "deff" | "plain":
                self.default_font = number if name == "deff" else self.default_font
                self.states[-1] = replace(state, font=number if name == "f" else self.default_font)
            case "uc":
                self.states[-1] = replace(state, fallback=number)
            case "ansicpg" if number:
                self.code_page = "gb18030" if number == 936 else f"cp{number}"
            case "fcharset" if number in _CHARACTER_SETS:
                self.font_pages[state.font] = _CHARACTER_SETS[number]

    def _unicode(self, code: int, state: _State) -> Iterator[Text]:
        self.to_skip = state.fallback
        if 0xD800 <= code < 0xDC00:
            self.high_surrogate = code
            return
        text = chr(self.high_surrogate) + chr(code) if 0xDC00 <= code < 0xE000 else chr(code)
        font = self.font_names.get(state.font, "")
        yield Text(text.encode("utf-16", "surrogatepass").decode("utf-16", "replace"), font)
