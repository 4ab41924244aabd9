"""Fields that Word draws afresh from their instruction, and for which a file stores no result."""

import re
from dataclasses import dataclass

from ingestion.reading.prose_builder import ProseBuilder
from ingestion.reading.symbols import EMPTY_BOXES, TICKED, TICKS, UNTICKED, from_symbol_font, is_symbol_font

_SYMBOL = re.compile(r"SYMBOL\s+(?:0x(?P<hex>[\da-f]{1,4})|(?P<decimal>\d{1,5}))\b", re.I)
_FONT = re.compile(r'\\f\s*(?:"([^"]*)"|(\S+))', re.I)
_FRACTION = re.compile(r"EQ\s*\\f\s*\(\s*([\w.]+)\s*[,;]\s*([\w.]+)\s*\)", re.I)
_OVERPRINTED = re.compile(r"EQ\s*\\o\s*(?:\\ac\s*)?\(\s*(\S)\s*[,;]\s*(\S{1,2})\s*\)", re.I)
_PHONETIC_GUIDE = re.compile(r"EQ\s.*\\o\s*\\a[a-z]\s*\(\\s\s*\\up\s*\d+\([^()]*\)[,;]([^()]*)\)", re.I)
_BUTTON = re.compile(r"(?:MACRO|GOTO)BUTTON\s+\S+\s(.*)", re.I)
_DRAWN = re.compile(r"(?:SYMBOL|EQ|AUTONUM\w*|LISTNUM)\b", re.I)


@dataclass(slots=True)
class _Field:
    instruction: str = ""
    in_result: bool = False
    has_result: bool = False


class Fields:
    """The fields open at the place being read, outermost first."""

    def __init__(self) -> None:
        self.open: list[_Field] = []

    @property
    def in_instruction(self) -> bool:
        return not all(field.in_result for field in self.open)

    def begin(self, instruction: str = "") -> None:
        self.open.append(_Field(instruction))

    def separate(self) -> None:
        if self.open:
            self.open[-1].in_result = True

    def instruct(self, text: str) -> None:
        if self.open:
            self.open[-1].instruction += text

    def note_result(self) -> None:
        for field in self.open:
            field.has_result = True

    def show(self, value: str, prose: ProseBuilder, revised: bool) -> None:
        """The state of a form's field stands for its result."""
        if value:
            self.note_result()
            prose.add(value, revised)

    def end(self, prose: ProseBuilder, revised: bool, hidden: bool = False) -> None:
        field = self.open.pop() if self.open else _Field()
        if field.has_result or self.in_instruction or hidden:
            return
        instruction = field.instruction.strip()
        if fraction := _FRACTION.fullmatch(instruction):
            prose.add_figure("/".join(fraction.groups()), revised)
        elif shown := _drawn(instruction):
            prose.add(shown, revised)
        elif _DRAWN.match(instruction):
            prose.add_unreadable()


def _drawn(instruction: str) -> str | None:
    if instruction == "FORMCHECKBOX":
        return UNTICKED  # the file gives it no state
    if symbol := _SYMBOL.match(instruction):
        return _symbol(int(symbol["hex"], 16) if symbol["hex"] else int(symbol["decimal"]), instruction)
    if overprinted := _OVERPRINTED.fullmatch(instruction):
        frame, inside = overprinted.groups()
        if frame in EMPTY_BOXES and inside in TICKS:
            return TICKED
        if frame == "○" and inside.isdecimal() and 1 <= int(inside) <= 20:
            return chr(ord("①") + int(inside) - 1)
    words = _PHONETIC_GUIDE.fullmatch(instruction) or _BUTTON.fullmatch(instruction)
    return words[1] if words else None


def _symbol(code: int, instruction: str) -> str | None:
    font = "".join(found.groups("")) if (found := _FONT.search(instruction)) else ""
    if is_symbol_font(font) and "\\u" not in instruction:
        shown = from_symbol_font(chr(0xF000 + code % 256), font)
    elif "\\u" in instruction or code > 0xFF:
        shown = chr(code)
    else:
        shown = bytes([code]).decode("cp1252", "ignore")
    return shown if shown.isprintable() or shown.isspace() else None
