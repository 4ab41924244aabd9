"""The parts of a DOCX file, and the styles and lists that its paragraphs refer to."""

import io
import posixpath
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeAlias
from urllib.parse import unquote

import lxml.etree

from ingestion.reading import limits
from ingestion.reading.messages import refusal
from ingestion.reading.word.numbering import Level, WordList

Element: TypeAlias = lxml.etree._Element
W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_STRICT_NAMESPACES = {
    b"http://purl.oclc.org/ooxml/officeDocument/math": b"http://schemas.openxmlformats.org/officeDocument/2006/math",
    b"http://purl.oclc.org/ooxml/wordprocessingml/main": W[1:-1].encode(),
    b"http://purl.oclc.org/ooxml/officeDocument/relationships": (
        b"http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    ),
}
_PARSER = lxml.etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
_LEFT_OUT = frozenset({"pPr", "rPr", "sdtPr", "sdtEndPr", "delInstrText", "rt", "sectPr", "tcPr"})
_BODY_TEXT = 9  # Word's outline level for what is no heading


@dataclass(frozen=True, slots=True)
class Style:
    list_id: str | None = None
    depth: int | None = None
    heading: int = 0
    is_contents: bool = False
    hidden: bool = False
    struck: bool = False


def value(parent: Element | None, name: str) -> str | None:
    """The `w:val` of a child: empty if it has none, and None if there is no such child."""
    child = None if parent is None else parent.find(W + name)
    return None if child is None else child.get(W + "val", "")


def number(parent: Element | None, name: str) -> int | None:
    found = value(parent, name)
    return int(found) if found and found.removeprefix("-").isdecimal() else None


def is_on(parent: Element | None, name: str) -> bool:
    return value(parent, name) not in (None, "0", "false", "off")


def name_of(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def children(element: Element) -> Iterator[Element]:
    """Less its properties. Of the alternatives that Word writes for older readers, only the first."""
    for child in element:
        if name_of(child) == "AlternateContent":
            yield from (inner for choice in list(child)[:1] for inner in children(choice))
        elif name_of(child) not in _LEFT_OUT:
            yield child


def descendants(element: Element, name: str) -> Iterator[Element]:
    """The nearest elements of a name, through content controls and other wrappers."""
    for child in children(element):
        yield from [child] if name_of(child) == name else descendants(child, name)


class Package:
    def __init__(self, data: bytes) -> None:
        self.archive = zipfile.ZipFile(io.BytesIO(data))
        self.names = {name.lower().replace("\\", "/"): name for name in self.archive.namelist()}
        self.unpacked = 0
        self.main = next(path for kind, path in self._relationships("").values() if kind == "officeDocument")
        self.relationships = self._relationships(self.main)
        self.styles = {style.get(W + "styleId"): style for style in self.related("styles", "style")}
        self._resolved: dict[str | None, Style] = {}

    def read(self, path: str) -> bytes:
        member = self.archive.getinfo(self.names[path.lower()])
        self.unpacked += member.file_size
        if self.unpacked > limits.PART_BYTES:
            raise refusal("bomb")
        with self.archive.open(member) as stream:
            return stream.read(member.file_size + 1)

    def xml(self, path: str) -> Element:
        data = self.read(path)
        for strict, usual in _STRICT_NAMESPACES.items():
            data = data.replace(strict, usual)
        return lxml.etree.fromstring(data, _PARSER)

    def related(self, kind: str, *tags: str) -> list[Element]:
        paths = [path for other, path in self.relationships.values() if other == kind and path.lower() in self.names]
        return list(self.xml(paths[0]).iter(*(W + tag for tag in tags))) if paths else []

    def _relationships(self, part: str) -> dict[str, tuple[str, str]]:
        folder, name = posixpath.split(part)
        path = posixpath.join(folder, "_rels", f"{name}.rels")
        return {
            link.get("Id", ""): (
                link.get("Type", "").rpartition("/")[2],
                posixpath.normpath(posixpath.join(folder, unquote(link.get("Target", "")))).lstrip("/"),
            )
            for link in (self.xml(path) if path.lower() in self.names else ())
        }

    def style(self, style_id: str | None) -> Style:
        if style_id not in self._resolved:
            self._resolved[style_id] = Style()  # ends a loop of styles based on each other
            if (element := self.styles.get(style_id)) is not None:
                name = (value(element, "name") or "").lower()
                style = styled(self.style(value(element, "basedOn") or ""), element.find(W + "pPr"))
                style = formatted(style, element.find(W + "rPr"))
                self._resolved[style_id] = replace(style, is_contents=name[:-1] == "toc ")
        return self._resolved[style_id]

    @cached_property
    def _numbering(self) -> list[Element]:
        return self.related("numbering", "abstractNum", "num")

    @cached_property
    def lists(self) -> dict[str | None, WordList]:
        definitions = {e.get(W + "abstractNumId"): e for e in self._numbering if e.tag == W + "abstractNum"}
        by_style = {value(e, "styleLink"): e for e in definitions.values() if value(e, "styleLink")}
        lists = {}
        for element in (e for e in self._numbering if e.tag == W + "num"):
            if (definition := definitions.get(value(element, "abstractNumId"))) is not None:
                definition = by_style.get(value(definition, "numStyleLink"), definition)
                lists[element.get(W + "numId")] = _word_list(element, definition)
        return lists

    @cached_property
    def style_depths(self) -> dict[str | None, int]:
        """The list levels that name a paragraph style as their own."""
        levels = (level for element in self._numbering for level in element.iter(W + "lvl"))
        return {value(level, "pStyle"): int(level.get(W + "ilvl", 0)) for level in levels if value(level, "pStyle")}


def styled(style: Style, properties: Element | None) -> Style:
    """The style with a paragraph's own properties laid over it."""
    if properties is None:
        return style
    if (numbering := properties.find(W + "numPr")) is not None:
        depth = number(numbering, "ilvl")
        style = replace(
            style, list_id=value(numbering, "numId") or style.list_id, depth=style.depth if depth is None else depth
        )
    if (outline := number(properties, "outlineLvl")) is not None:
        style = replace(style, heading=outline + 1 if outline < _BODY_TEXT else 0)
    return style


def formatted(style: Style, properties: Element | None) -> Style:
    """The style with a run's own properties laid over it."""
    if value(properties, "vanish") is not None:
        style = replace(style, hidden=is_on(properties, "vanish"))
    # Word writes "no double strike" beside other formatting, which leaves an inherited single one as it is.
    if value(properties, "strike") is not None or is_on(properties, "dstrike"):
        style = replace(style, struck=is_on(properties, "strike") or is_on(properties, "dstrike"))
    return style


def font_of(properties: Element | None) -> str:
    fonts = None if properties is None else properties.find(W + "rFonts")
    return "" if fonts is None else fonts.get(W + "ascii", "")


def _word_list(element: Element, definition: Element) -> WordList:
    levels = {int(level.get(W + "ilvl", 0)): _level(level) for level in definition.findall(W + "lvl")}
    word_list = WordList(definition.get(W + "abstractNumId"), levels)
    for override in element.findall(W + "lvlOverride"):
        depth = int(override.get(W + "ilvl", 0))
        if (level := override.find(W + "lvl")) is not None:
            levels[depth] = _level(level)
        if (start := number(override, "startOverride")) is not None:
            word_list.restarts[depth] = start
    return word_list


def _level(element: Element) -> Level:
    formats = [found.get(W + "val", "") for found in element.iter(W + "numFmt")]
    return Level(
        template=value(element, "lvlText") or "",
        format=formats[-1] if formats else "decimal",
        start=number(element, "start") or 0,
        legal=is_on(element, "isLgl"),
        restart_after=number(element, "lvlRestart"),
        font=font_of(element.find(W + "rPr")),
    )
