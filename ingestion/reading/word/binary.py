"""The structures of a Word 97-2003 file, as [MS-DOC] specifies them: text, properties, styles and lists."""

import io
import struct
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache

import olefile

from ingestion.reading.messages import refusal
from ingestion.reading.word.numbering import LEVELS, Level, WordList

Properties = dict[int, bytes]  # a property's code (sprm) and its operand

# Places in the file's table of offsets.
STYLES, FOOTNOTE_TEXTS, CHARACTER_PAGES, PARAGRAPH_PAGES, PIECES = 1, 3, 12, 13, 33
FOOTNOTE_REFERENCES, ENDNOTE_REFERENCES, ENDNOTE_TEXTS, LISTS, LIST_OVERRIDES = 2, 46, 47, 73, 74
STYLE = 0x4600
TABLE_DEFINITION = 0xD608
_STORED_ELSEWHERE = (0x6646, 0x646B)
_OPERAND_SIZES = (1, 1, 2, 4, 2, 2, 0, 3)
_WORD_97 = 0xC1
_PAGE = 512
_PARAGRAPH_STYLE, _CHARACTER_STYLE = 1, 2
_SIGNATURES = (b"\xec\xa5", b"\xdc\xa5")
_NUMBER_FORMATS = {
    1: "upperRoman", 2: "lowerRoman", 3: "upperLetter", 4: "lowerLetter", 5: "ordinal", 6: "cardinalText",
    7: "ordinalText", 10: "ideographDigital", 11: "japaneseCounting", 14: "decimalFullWidth",
    18: "decimalEnclosedCircle", 22: "decimalZero", 23: "bullet", 26: "decimalEnclosedFullstop",
    27: "decimalEnclosedParen", 28: "decimalEnclosedCircleChinese", 29: "ideographEnclosedCircle",
    30: "ideographTraditional", 31: "ideographZodiac", 33: "taiwaneseCounting", 34: "ideographLegalTraditional",
    35: "taiwaneseCountingThousand", 36: "taiwaneseDigital", 37: "chineseCounting", 38: "chineseLegalSimplified",
    39: "chineseCountingThousand", 57: "numberInDash", 255: "none",
}  # fmt: skip


def integer(data: bytes, offset: int = 0, size: int = 4) -> int:
    return int.from_bytes(data[offset : offset + size], "little")


def disguised_page(data: bytes) -> bytes | None:
    """Chinese courts publish judgments as a Word container whose document stream is a web page."""
    storage = olefile.OleFileIO(io.BytesIO(data))
    stream: bytes = storage.openstream("WordDocument").read() if storage.exists("WordDocument") else b""
    return stream if b"<" in stream[:200] and not stream.startswith(_SIGNATURES) else None


class WordBinary:
    def __init__(self, data: bytes) -> None:
        storage = olefile.OleFileIO(io.BytesIO(data), raise_defects=olefile.DEFECT_INCORRECT)
        if storage.exists("EncryptedPackage"):
            raise refusal("encrypted")
        if not storage.exists("WordDocument"):
            raise refusal("unsupported", format="Office 97-2003")
        self.document: bytes = storage.openstream("WordDocument").read()
        flags = integer(self.document, 0x0A, 2)
        if flags & 0x0100:
            raise refusal("encrypted")
        if integer(self.document, 2, 2) < _WORD_97 - 1:
            raise refusal("unsupported", format="Word 95")
        self.table: bytes = storage.openstream("1Table" if flags & 0x0200 else "0Table").read()
        self.data: bytes = storage.openstream("Data").read() if storage.exists("Data") else b""
        # Lengths of the main text, footnotes, headers, (unused), comments, endnotes and text boxes.
        self.story_lengths: tuple[int, ...] = struct.unpack_from("<7I", self.document, 0x4C)
        self.properties = cache(self._properties)
        self.paragraph_ends, self.paragraph_properties = self._formatting(PARAGRAPH_PAGES)
        self.run_ends, self.run_properties = self._formatting(CHARACTER_PAGES)

    def part(self, index: int) -> bytes:
        offset, size = struct.unpack_from("<II", self.document, 0x9A + 8 * index)
        return self.table[offset : offset + size]

    def positions(self, index: int, data_size: int = 0) -> tuple[int, ...]:
        part = self.part(index)
        return struct.unpack_from(f"<{(len(part) - 4) // (4 + data_size) + 1}I", part) if part else ()

    def runs(self) -> Iterator[tuple[str, int, int, Properties]]:
        """Each stretch of like text, where it lies in the file, its bytes a character, and its properties."""
        pieces, at = self.part(PIECES), 0
        while pieces[at] == 1:
            at += 3 + integer(pieces, at + 1, 2)
        count = (integer(pieces, at + 1) - 4) // 12
        positions = struct.unpack_from(f"<{count + 1}I", pieces, at + 5)
        for index in range(count):
            place = integer(pieces, at + 5 + 4 * (count + 1) + 8 * index + 2)
            width, start = (1, (place & 0x3FFFFFFF) // 2) if place & 0x40000000 else (2, place)
            end = start + width * (positions[index + 1] - positions[index])
            if end > len(self.document):
                raise refusal("damaged", format="DOC")
            while start < end:
                run = bisect_right(self.run_ends, start)
                stop = min(end, self.run_ends[run]) if run < len(self.run_ends) else end
                stored = self.document[start:stop]
                # Surrogates stay apart, as Word's positions count them apart.
                wide = "".join(map(chr, struct.unpack(f"<{len(stored) // 2}H", stored))) if width == 2 else ""
                properties = self.run_properties[run] if run < len(self.run_ends) else {}
                yield wide or stored.decode("cp1252", "replace"), start, width, properties
                start = stop

    def paragraph_at(self, place: int) -> Properties:
        index = bisect_right(self.paragraph_ends, place)
        return self.paragraph_properties[index] if index < len(self.paragraph_ends) else {}

    def _formatting(self, kind: int) -> tuple[list[int], list[Properties]]:
        ends: list[int] = []
        properties: list[Properties] = []
        directory = self.part(kind)
        pages = (len(directory) - 4) // 8
        for number in dict.fromkeys(struct.unpack_from(f"<{pages}I", directory, 4 * (pages + 1))):
            page = self._page(number & 0x3FFFFF)
            count = page[-1]
            ends += struct.unpack_from(f"<{count}I", page, 4)
            for index in range(count):
                at = 2 * page[4 * (count + 1) + index * (13 if kind == PARAGRAPH_PAGES else 1)]
                if not at:
                    properties.append({})
                elif kind == CHARACTER_PAGES:
                    properties.append(self.properties(page[at + 1 : at + 1 + page[at]]))
                else:
                    start, size = (at + 1, 2 * page[at] - 1) if page[at] else (at + 2, 2 * page[at + 1])
                    properties.append(self.properties(STYLE.to_bytes(2, "little") + page[start : start + size]))
        return ends, properties

    def _page(self, number: int) -> bytes:
        return self.document[number * _PAGE : (number + 1) * _PAGE]

    def _properties(self, packed: bytes) -> Properties:
        found: Properties = {}
        at = 0
        while at + 2 < len(packed):
            code, at = integer(packed, at, 2), at + 2
            size = _OPERAND_SIZES[code >> 13]
            if code == TABLE_DEFINITION:
                size, at = max(0, integer(packed, at, 2) - 1), at + 2
            elif not size:
                size, at = packed[at], at + 1
            found[code], at = packed[at : at + size], at + size
            if code in _STORED_ELSEWHERE:
                place = integer(found[code])
                found |= self.properties(self.data[place + 2 : place + 2 + integer(self.data, place, 2)])
        return found

    def styles(self) -> list[tuple[int, Properties]]:
        """Each style's built-in number and its paragraph and character properties, with those it inherits."""
        sheet = self.part(STYLES)
        at, base_size = 2 + integer(sheet, 0, 2), integer(sheet, 4, 2)
        styles: list[tuple[int, int, Properties]] = []
        for _ in range(integer(sheet, 2, 2)):
            size = integer(sheet, at, 2)
            style, at = sheet[at + 2 : at + 2 + size], at + 2 + size + size % 2
            start = base_size + 4 + 2 * integer(style, base_size, 2)
            kind, of_paragraph, of_characters = integer(style, 2, 2) & 0xF, b"", b""
            if kind == _PARAGRAPH_STYLE:
                length = integer(style, start, 2)
                of_paragraph, start = style[start + 4 : start + 2 + length], start + 2 + length + length % 2
            if kind in (_PARAGRAPH_STYLE, _CHARACTER_STYLE):
                of_characters = style[start + 2 : start + 2 + integer(style, start, 2)]
            properties = self.properties(of_paragraph) | self.properties(of_characters)
            styles.append((integer(style, 0, 2) & 0xFFF, integer(style, 2, 2) >> 4, properties))
        resolved = []
        for built_in, base, properties in styles:
            for _ in range(12):
                if base < len(styles):
                    _, base, inherited = styles[base]
                    properties = inherited | properties
            resolved.append((built_in, properties))
        return resolved

    def lists(self) -> dict[int, WordList]:
        """By the number that paragraphs refer to them with."""
        if not self.part(LISTS):
            return {}
        start = integer(self.document, 0x9A + 8 * LISTS)
        count = integer(self.table, start, 2)
        at = start + 2 + 28 * count
        definitions: dict[int, dict[int, Level]] = {}
        for header in range(start + 2, start + 2 + 28 * count, 28):
            levels = definitions[integer(self.table, header)] = {}
            for depth in range(1 if self.table[header + 26] & 1 else LEVELS):
                levels[depth], at = _level(self.table, at)
        overrides = self.part(LIST_OVERRIDES)
        lists = {}
        at = 4 + 16 * integer(overrides)
        for number, header in enumerate(range(4, at, 16), start=1):
            definition = integer(overrides, header)
            word_list = lists[number] = WordList(definition, dict(definitions.get(definition, {})))
            at += 4
            for _ in range(overrides[header + 12]):
                first, flags, at = integer(overrides, at), overrides[at + 4], at + 8
                if flags & 0x20:
                    word_list.levels[flags & 0xF], at = _level(overrides, at)
                    first = word_list.levels[flags & 0xF].start
                if flags & 0x10:
                    word_list.restarts[flags & 0xF] = first
        return lists


def _level(data: bytes, at: int) -> tuple[Level, int]:
    flags = data[at + 5]
    text_at = at + 28 + data[at + 24] + data[at + 25]
    end = text_at + 2 + 2 * integer(data, text_at, 2)
    text = data[text_at + 2 : end].decode("utf-16-le", "replace")
    template = "".join(f"%{ord(character) + 1}" if ord(character) < LEVELS else character for character in text)
    format = _NUMBER_FORMATS.get(data[at + 4], "decimal")
    restart_after = data[at + 26] if flags & 8 else None
    font = "Wingdings" if "\uf000" <= text[:1] <= "\uf0ff" else ""  # where a bullet that is a box comes from
    return Level(template, format, integer(data, at), bool(flags & 4), restart_after, font), end
