"""Word 97-2003 files, read to the same result as DOCX: numbering, tracked changes, tables and notes."""

import re
import struct
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, pairwise

from core.characters import raised
from ingestion.reading.blocks import Block, Content, Prose, Run, flattened
from ingestion.reading.formats.html import read_html
from ingestion.reading.formats.text import decode
from ingestion.reading.messages import refusal, warning
from ingestion.reading.prose_builder import ProseBuilder
from ingestion.reading.symbols import check_box, from_symbol_font
from ingestion.reading.word import binary
from ingestion.reading.word.binary import Properties, WordBinary, integer
from ingestion.reading.word.fields import Fields
from ingestion.reading.word.numbering import Counter
from ingestion.reading.word.tables import PlacedRow, placed_table

_DELETED, _INSERTED, _STRUCK, _HIDDEN, _RAISED, _SYMBOL = 0x0800, 0x0801, 0x0837, 0x083C, 0x2A48, 0x6A09
_LIST, _LIST_DEPTH, _OUTLINE, _IN_TABLE, _ENDS_ROW, _HEADER_ROW = 0x460B, 0x260A, 0x2640, 0x2416, 0x2417, 0x3404
_DOUBLE_STRUCK, _CHARACTER_STYLE = 0x2A53, 0x4A30
_AS_STYLE, _REVERSED = 0x80, 0x81  # values of a switch, besides off and on
_FONT_NAMES = 15
_HEADING_STYLES, _CONTENTS_STYLES = range(1, 10), range(19, 28)
_FIELD_BEGIN, _FIELD_RESULT, _FIELD_END, _CELL_END = "\x13", "\x14", "\x15", "\x07"
_TOKENS = re.compile(r"[\x00-\x08\x0a-\x1f]|[^\x00-\x08\x0a-\x1f]+")


@dataclass(frozen=True, slots=True)
class _Token:
    text: str
    position: int
    place: int
    properties: Properties

    def has(self, code: int) -> bool:
        return self.properties.get(code, b"\0")[0] in (1, _REVERSED)


def read_doc(data: bytes) -> Content:
    try:
        if page := binary.disguised_page(data):
            return read_html(decode(page))
        return _Reader(WordBinary(data)).read()
    except (OSError, struct.error, IndexError, ValueError) as error:
        raise refusal("damaged", format="DOC") from error


def _tokens(file: WordBinary) -> Iterator[_Token]:
    position = 0
    for text, place, width, properties in file.runs():
        for match in _TOKENS.finditer(text):
            yield _Token(match[0], position + match.start(), place + match.start() * width, properties)
        position += len(text)


class _Reader:
    def __init__(self, file: WordBinary) -> None:
        self.file = file
        self.tokens = list(_tokens(file))
        self.positions = [token.position for token in self.tokens]
        self.styles, self.lists, self.counter = file.styles(), file.lists(), Counter()
        self.content = Content()
        self.stories = [0, *accumulate(file.story_lengths)]
        self.notes: dict[int, tuple[int, int]] = {}
        for references, texts, story in (
            (binary.FOOTNOTE_REFERENCES, binary.FOOTNOTE_TEXTS, self.stories[1]),
            (binary.ENDNOTE_REFERENCES, binary.ENDNOTE_TEXTS, self.stories[5]),
        ):
            spans = pairwise(story + position for position in file.positions(texts))
            self.notes.update(zip(file.positions(references, 2)[:-1], spans, strict=False))

    def read(self) -> Content:
        text_boxes = self._blocks(self.stories[6], self.stories[7])
        for block in text_boxes:
            if isinstance(block, Prose):
                block.cue = "note"
        self.content.blocks = self._blocks(0, self.stories[1]) + text_boxes
        return self.content

    def _blocks(self, start: int, end: int) -> list[Block]:
        blocks: list[Block] = []
        rows: list[PlacedRow] = []
        cells: list[list[Block]] = [[]]
        for paragraph, ending, properties in self._paragraphs(start, end):
            if integer(properties.get(_ENDS_ROW, b"")):
                rows.append(_row(cells[:-1], properties))
                cells = [[]]
            elif integer(properties.get(_IN_TABLE, b"")) or ending == _CELL_END:
                cells[-1] += paragraph
                cells += [[]] if ending == _CELL_END else []
            else:
                blocks += [
                    *([placed_table(rows)] if rows else []),
                    *(block for cell in cells for block in cell),
                    *paragraph,
                ]
                rows, cells = [], [[]]
        return [*blocks, *([placed_table(rows)] if rows else []), *(block for cell in cells for block in cell)]

    def _paragraphs(self, start: int, end: int) -> Iterator[tuple[list[Block], str, Properties]]:
        prose = ProseBuilder()
        notes: list[Block] = []
        fields = Fields()
        for token in self.tokens[bisect_left(self.positions, start) : bisect_left(self.positions, end)]:
            if token.text == _FIELD_BEGIN:
                fields.begin()
            elif token.text == _FIELD_RESULT:
                fields.separate()
            elif token.text == _FIELD_END:
                fields.end(prose, self._is_revised(token), self._shows(token, _HIDDEN))
            elif token.text == _CELL_END or (token.text == "\r" and not token.has(_DELETED)):
                properties = self.file.paragraph_at(token.place)
                yield [*self._finished(prose, properties), *notes], token.text, properties
                notes = []
            elif token.has(_DELETED):
                prose.delete() if token.text.strip() else None
            elif fields.in_instruction:
                fields.instruct(token.text)
                fields.show(self._check_box(token), prose, self._is_revised(token))
            elif token.position in self.notes:
                notes.append(Prose(flattened(self._blocks(*self.notes.pop(token.position))), "note", 1))
            else:
                fields.note_result()
                self._add(token, prose)
        yield list(prose.take()), "\r", {}

    def _add(self, token: _Token, prose: ProseBuilder) -> None:
        text = token.text
        if text in ("\x0b", "\x0c", "\x0e"):
            prose.break_line()
        elif text == "\x01":
            self.content.warnings.append(warning("pictures"))
            prose.add_picture()
        elif self._shows(token, _HIDDEN):
            self.content.warnings += [warning("hidden_text")] if text.isprintable() else []
        elif text == "\x1e" or text[0] >= " " or text[0] == "\t":
            text = text.replace("\x1e", "-").encode("utf-16", "surrogatepass").decode("utf-16", "replace")
            if symbol := token.properties.get(_SYMBOL):
                text = from_symbol_font(chr(integer(symbol, 2, 2)), self._font(integer(symbol, 0, 2))) * len(text)
            elif "\uf000" <= text[0] <= "\uf0ff":
                text = from_symbol_font(text, self._font(integer(token.properties.get(0x4A4F, b""))))
            prose.add(raised(text) if token.has(_RAISED) else text, self._is_revised(token))

    def _is_revised(self, token: _Token) -> bool:
        return token.has(_INSERTED) or self._shows(token, _STRUCK) or self._shows(token, _DOUBLE_STRUCK)

    def _shows(self, token: _Token, code: int) -> bool:
        """Whether a switch is on: by the text's own formatting, its character style or its paragraph's style."""
        named = (self.file.paragraph_at(token.place).get(binary.STYLE), token.properties.get(_CHARACTER_STYLE))
        styles = (self.styles[number][1] for number in map(integer, filter(None, named)) if number < len(self.styles))
        inherited = any(style.get(code, b"\0")[0] in (1, _REVERSED) for style in styles)
        own = token.properties.get(code, bytes([_AS_STYLE]))[0]
        return {_AS_STYLE: inherited, _REVERSED: not inherited}.get(own, own == 1)

    def _check_box(self, token: _Token) -> str:
        """A form's check box is a field whose state lies in the data stream."""
        if token.text != "\x01" or not token.has(0x0806):
            return ""
        start = integer(token.properties.get(0x6A03, b"")) + 68
        form = self.file.data[start : start + 600]
        bits = integer(form, 4, 2)
        if integer(form) != 0xFFFFFFFF or bits & 3 != 1:
            return ""
        state = bits >> 2 & 0x1F
        default = integer(form, 14 + 2 * integer(form, 10, 2), 2)
        return check_box(bool(default if state == 25 else state))

    def _font(self, index: int) -> str:
        fonts, at = self.file.part(_FONT_NAMES), 4
        for _ in range(index):
            at += integer(fonts, at, 1) + 1
        return fonts[at + 40 : at + 104].decode("utf-16-le", "replace").partition("\0")[0]

    def _finished(self, prose: ProseBuilder, own: Properties) -> list[Prose]:
        style = integer(own.get(binary.STYLE, b""))
        built_in, inherited = self.styles[style] if style < len(self.styles) else (0, {})
        properties = inherited | own
        word_list = self.lists.get(integer(properties.get(_LIST, b"")))
        label = self.counter.next_label(word_list, integer(properties.get(_LIST_DEPTH, b"")))
        lines = prose.take(label) or ([Prose([Run(label)])] if label not in ("", "• ") else [])
        heading = built_in if built_in in _HEADING_STYLES else integer(properties.get(_OUTLINE, b"\x09")) + 1
        if lines and built_in in _CONTENTS_STYLES:
            lines[0].cue = "contents"
        elif lines and heading in _HEADING_STYLES:
            lines[0].cue, lines[0].level = "heading", heading
        return lines


def _row(cells: list[list[Block]], properties: Properties) -> PlacedRow:
    definition, count = properties.get(binary.TABLE_DEFINITION, b""), len(cells)
    edges = struct.unpack_from(f"<{count + 1}h", definition, 1) if definition[:1] == bytes([count]) else ()
    continued = {index for index in range(count) if integer(definition, 3 + 2 * count + 20 * index, 2) >> 5 & 3 == 1}
    return PlacedRow(cells, edges, continued, bool(integer(properties.get(_HEADER_ROW, b""))))
