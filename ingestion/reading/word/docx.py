"""DOCX, as Word shows it with every tracked change accepted."""

import zipfile
import zlib
from collections.abc import Iterator
from functools import cached_property

import lxml.etree

from core.characters import from_symbol_font, raised
from ingestion.reading import limits
from ingestion.reading.blocks import Block, Content, GridCell, Prose, Run, Table, flattened
from ingestion.reading.messages import refusal, warning
from ingestion.reading.prose_builder import ProseBuilder
from ingestion.reading.word.numbering import Counter
from ingestion.reading.word.package import Element, Package, W, is_on, number, styled, value

_RELATIONSHIP_ID = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"
_CHARACTERS = {"tab": "\t", "ptab": "\t", "noBreakHyphen": "-"}
_LEFT_OUT = frozenset({"pPr", "rPr", "sdtPr", "sdtEndPr", "instrText", "delInstrText", "rt", "sectPr", "tcPr"})
_DRAWINGS = frozenset({"drawing", "pict", "object"})


def read_docx(data: bytes, depth: int = 0) -> Content:
    if depth > limits.ARCHIVE_DEPTH:
        raise refusal("too_deep")
    try:
        package = Package(data)
        reader = _Reader(package, depth)
        reader.content.blocks = reader.blocks(package.xml(package.main))
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        KeyError,
        ValueError,
        StopIteration,
        RuntimeError,  # a part that is encrypted, or packed by an unknown method
        lxml.etree.XMLSyntaxError,
    ) as error:
        raise refusal("damaged", format="DOCX") from error
    return reader.content


def _name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def _content(element: Element) -> Iterator[Element]:
    """Its children. Of the alternatives that Word writes for older readers, only the first."""
    for child in element:
        if _name(child) == "AlternateContent":
            yield from (inner for choice in list(child)[:1] for inner in _content(choice))
        elif _name(child) not in _LEFT_OUT:
            yield child


def _descendants(element: Element, name: str) -> Iterator[Element]:
    """The nearest elements of a name, through content controls and other wrappers."""
    for child in _content(element):
        yield from [child] if _name(child) == name else _descendants(child, name)


class _Reader:
    def __init__(self, package: Package, depth: int) -> None:
        self.package = package
        self.depth = depth
        self.content = Content()
        self.counter = Counter()
        self.open_fields: list[bool] = []  # for each, whether its instruction is still being read

    @cached_property
    def notes(self) -> dict[tuple[str, str | None], Element]:
        kinds = ("footnote", "endnote")
        return {(kind, note.get(W + "id")): note for kind in kinds for note in self.package.related(f"{kind}s", kind)}

    def blocks(self, container: Element, revised: bool = False) -> list[Block]:
        blocks: list[Block] = []
        prose = ProseBuilder()
        for child in _content(container):
            match _name(child):
                case "p":
                    blocks += self._paragraph(child, prose, revised)
                case "tbl":
                    blocks += [*prose.take(), self._table(child, revised)]
                case "altChunk":
                    blocks += self._embedded(child)
                case "del" | "moveFrom":
                    pass
                case name:
                    blocks += self.blocks(child, revised or name in ("ins", "moveTo"))
        return blocks + prose.take()

    def _paragraph(self, paragraph: Element, prose: ProseBuilder, revised: bool) -> list[Block]:
        properties = paragraph.find(W + "pPr")
        style_id = value(properties, "pStyle")
        style = styled(self.package.style(style_id), properties)
        asides: list[Block] = []
        self._inline(paragraph, prose, asides, revised, style.hidden)
        mark = None if properties is None else properties.find(W + "rPr")
        if is_on(mark, "del") or is_on(mark, "moveFrom"):
            return asides  # its end was deleted, so what is left of it runs into the next paragraph
        label = ""
        # Word gives no number to an empty paragraph that is hidden, or that only ends a section.
        is_mere_mark = is_on(mark, "vanish") or value(properties, "sectPr") is not None
        if style.list_id and not (is_mere_mark and prose.lines == [[]]):
            depth = self.package.style_depths.get(style_id, 0) if style.depth is None else style.depth
            label = self.counter.next_label(self.package.lists.get(style.list_id), depth)
        lines = prose.take(label)
        if not lines and label not in ("", "• "):
            lines = [Prose([Run(label)])]
        if lines and (style.is_contents or style.heading):
            lines[0].cue, lines[0].level = ("contents", 0) if style.is_contents else ("heading", style.heading)
        return [*lines, *asides]

    def _inline(self, parent: Element, prose: ProseBuilder, asides: list[Block], revised: bool, hidden: bool) -> None:
        for child in _content(parent):
            name = _name(child)
            if name in ("del", "moveFrom"):
                if any(text.strip() for text in child.itertext()):
                    prose.delete()
            elif name == "r":
                self._run(child, prose, asides, revised, hidden)
            else:
                self._inline(child, prose, asides, revised or name in ("ins", "moveTo"), hidden)

    def _run(self, run: Element, prose: ProseBuilder, asides: list[Block], revised: bool, hidden: bool) -> None:
        properties = run.find(W + "rPr")
        if properties is not None:
            revised = revised or is_on(properties, "strike") or is_on(properties, "dstrike")
            inherited = hidden or self.package.style(value(properties, "rStyle")).hidden
            hidden = inherited if value(properties, "vanish") is None else is_on(properties, "vanish")
        for child in _content(run):
            name = _name(child)
            if name == "fldChar":
                prose.add(self._field_edge(child), revised)
            elif any(self.open_fields):
                continue
            elif hidden:
                self.content.warnings += [warning("hidden_text")] if name == "t" else []
            elif name == "t":
                prose.add(_shown(child.text or "", properties), revised)
            elif name == "sym":
                prose.add(
                    from_symbol_font(chr(int(child.get(W + "char", "20"), 16)), child.get(W + "font", "")), revised
                )
            elif name in ("br", "cr"):
                prose.break_line()
            elif name in _CHARACTERS:
                prose.add(_CHARACTERS[name], revised)
            elif name in ("footnoteReference", "endnoteReference"):
                asides += self._note(name.removesuffix("Reference"), child.get(W + "id"), revised)
            elif name in _DRAWINGS:
                asides += self._drawing(child, revised)
            elif name == "ruby":
                self._inline(child, prose, asides, revised, hidden)

    def _field_edge(self, edge: Element) -> str:
        """A field shows its result and not its instruction; a form's check box or list has only a state."""
        kind = edge.get(W + "fldCharType")
        if kind != "begin":
            self.open_fields[-1:] = [False] if kind == "separate" else []
            return ""
        self.open_fields.append(True)
        for box in edge.iter(W + "checkBox"):
            return "☑" if is_on(box, "default" if value(box, "checked") is None else "checked") else "□"
        for choices in edge.iter(W + "ddList"):
            entries = [entry.get(W + "val", "") for entry in choices.iter(W + "listEntry")]
            return "".join(entries[number(choices, "result") or 0 :][:1])
        return ""

    def _note(self, kind: str, note_id: str | None, revised: bool) -> list[Block]:
        note = self.notes.pop((kind, note_id), None)
        return [] if note is None else [Prose(flattened(self.blocks(note, revised)), "note", 1)]

    def _drawing(self, drawing: Element, revised: bool) -> list[Block]:
        if any(_name(element) in ("blip", "imagedata", "chart", "relIds") for element in drawing.iter()):
            self.content.warnings.append(warning("pictures"))
        blocks = [block for box in _descendants(drawing, "txbxContent") for block in self.blocks(box, revised)]
        if blocks and isinstance(blocks[0], Prose):
            blocks[0].cue = blocks[0].cue or "split"
        return blocks

    def _table(self, table: Element, revised: bool) -> Table:
        result = Table([])
        above: dict[int, GridCell] = {}
        rows = [row for row in _descendants(table, "tr") if not is_on(row.find(W + "trPr"), "del")]
        for index, row in enumerate(rows):
            row_properties = row.find(W + "trPr")
            if is_on(row_properties, "tblHeader") and result.header_rows == index < 3:
                result.header_rows += 1
            column = number(row_properties, "gridBefore") or 0
            for element in _descendants(row, "tc"):
                properties = element.find(W + "tcPr")
                blocks = self.blocks(element, revised or is_on(row_properties, "ins"))
                width = number(properties, "gridSpan") or 1
                if value(properties, "vMerge") in ("", "continue") and column in above:
                    above[column].rows = index - above[column].row + 1
                elif value(properties, "hMerge") in ("", "continue") and result.cells:
                    result.cells[-1].columns += width
                else:
                    above[column] = GridCell(index, column, blocks, columns=width)
                    result.cells.append(above[column])
                column += width
        return result

    def _embedded(self, chunk: Element) -> list[Block]:
        """Files exported from the web often keep their whole body as a file within the file."""
        from ingestion.reading.files import content_of

        path = self.package.relationships[chunk.get(_RELATIONSHIP_ID, "")][1]
        content = content_of(self.package.read(path), path, self.depth + 1)
        self.content.warnings += content.warnings
        return content.blocks


def _shown(text: str, properties: Element | None) -> str:
    text = text.replace("\n", " ")
    if properties is None:
        return text
    if (fonts := properties.find(W + "rFonts")) is not None:
        text = from_symbol_font(text, fonts.get(W + "ascii", ""))
    return raised(text) if value(properties, "vertAlign") == "superscript" else text
