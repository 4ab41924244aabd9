"""DOCX, as Word shows it with every tracked change accepted."""

import zipfile
import zlib
from functools import cached_property

import lxml.etree

from ingestion.reading.blocks import Block, Content, GridCell, Prose, ReadInner, Run, Table, flattened
from ingestion.reading.messages import refusal, warning
from ingestion.reading.prose_builder import ProseBuilder
from ingestion.reading.word.equations import add_equation
from ingestion.reading.word.fields import Fields
from ingestion.reading.word.numbering import Counter
from ingestion.reading.word.package import (
    Element,
    Package,
    Style,
    W,
    children,
    descendants,
    formatted,
    is_on,
    name_of,
    number,
    styled,
    value,
)
from ingestion.reading.word.run_content import control_box, form_value, mark_picture, shown_text

_RELATIONSHIP_ID = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"
_INSERTIONS = frozenset({"ins", "moveTo"})
_DRAWINGS = frozenset({"drawing", "pict", "object"})


def read_docx(data: bytes, read_embedded: ReadInner) -> Content:
    try:
        package = Package(data)
        reader = _Reader(package, read_embedded)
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


class _Reader:
    def __init__(self, package: Package, read_embedded: ReadInner) -> None:
        self.package = package
        self.read_embedded = read_embedded
        self.content = Content()
        self.counter = Counter()
        self.fields = Fields()

    @cached_property
    def notes(self) -> dict[tuple[str, str | None], Element]:
        kinds = ("footnote", "endnote")
        return {(kind, note.get(W + "id")): note for kind in kinds for note in self.package.related(f"{kind}s", kind)}

    def blocks(self, container: Element, revised: bool = False) -> list[Block]:
        blocks: list[Block] = []
        prose = ProseBuilder()
        for child in children(container):
            match name_of(child):
                case "p":
                    blocks += self._paragraph(child, prose, revised)
                case "tbl":
                    blocks += [*prose.take(), self._table(child, revised)]
                case "altChunk":
                    blocks += self._embedded(child)
                case "del" | "moveFrom":
                    pass
                case "oMath":
                    add_equation(child, prose, revised)
                    blocks += prose.take()
                case "sdt" if box := control_box(child):
                    blocks.append(Prose([Run(box)]))
                case name:
                    blocks += self.blocks(child, revised or name in _INSERTIONS)
        return blocks + prose.take()

    def _paragraph(self, paragraph: Element, prose: ProseBuilder, revised: bool) -> list[Block]:
        properties = paragraph.find(W + "pPr")
        style_id = value(properties, "pStyle")
        style = styled(self.package.style(style_id), properties)
        asides: list[Block] = []
        self._inline(paragraph, prose, asides, style, revised)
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

    def _inline(self, parent: Element, prose: ProseBuilder, asides: list[Block], style: Style, revised: bool) -> None:
        for child in children(parent):
            match name_of(child):
                case "del" | "moveFrom":
                    if any(text.strip() for text in child.itertext()):
                        prose.delete()
                case "r":
                    self._run(child, prose, asides, style, revised)
                case "oMath":
                    add_equation(child, prose, revised or style.struck)
                case "sdt" if box := control_box(child):
                    prose.add(box, revised or style.struck)
                case "fldSimple":
                    self.fields.begin(child.get(W + "instr", ""))
                    self.fields.separate()
                    self._inline(child, prose, asides, style, revised)
                    self.fields.end(prose, revised or style.struck, style.hidden)
                case name:
                    self._inline(child, prose, asides, style, revised or name in _INSERTIONS)

    def _run(self, run: Element, prose: ProseBuilder, asides: list[Block], style: Style, revised: bool) -> None:
        properties = run.find(W + "rPr")
        if properties is not None:
            own = self.package.style(value(properties, "rStyle"))
            style = formatted(Style(hidden=style.hidden or own.hidden, struck=style.struck or own.struck), properties)
        revised = revised or style.struck
        for child in children(run):
            name = name_of(child)
            if name == "fldChar":
                self._field_edge(child, prose, revised, style.hidden)
            elif name == "instrText" or self.fields.in_instruction:
                self.fields.instruct(child.text or "")
            elif style.hidden:
                self.content.warnings += [warning("hidden_text")] if name == "t" else []
            elif text := shown_text(child, properties):
                self.fields.note_result()
                prose.add(text, revised)
            elif name in ("br", "cr"):
                prose.break_line()
            elif name in ("footnoteReference", "endnoteReference"):
                asides += self._note(name.removesuffix("Reference"), child.get(W + "id"), revised)
            elif name in _DRAWINGS:
                asides += self._drawing(child, prose, revised)
            elif name == "ruby":
                self._inline(child, prose, asides, style, revised)

    def _field_edge(self, edge: Element, prose: ProseBuilder, revised: bool, hidden: bool) -> None:
        match edge.get(W + "fldCharType"):
            case "begin":
                self.fields.begin()
                self.fields.show("" if hidden else form_value(edge), prose, revised)
            case "separate":
                self.fields.separate()
            case _:
                self.fields.end(prose, revised, hidden)

    def _note(self, kind: str, note_id: str | None, revised: bool) -> list[Block]:
        note = self.notes.pop((kind, note_id), None)
        return [] if note is None else [Prose(flattened(self.blocks(note, revised)), "note", 1)]

    def _drawing(self, drawing: Element, prose: ProseBuilder, revised: bool) -> list[Block]:
        if any(name_of(element) in ("blip", "imagedata", "chart", "relIds") for element in drawing.iter()):
            self.content.warnings.append(warning("pictures"))
            mark_picture(drawing, prose)
        blocks = [block for box in descendants(drawing, "txbxContent") for block in self.blocks(box, revised)]
        if blocks and isinstance(blocks[0], Prose):
            blocks[0].cue = blocks[0].cue or "split"
        return blocks

    def _table(self, table: Element, revised: bool) -> Table:
        revised = revised or self.package.style(value(table.find(W + "tblPr"), "tblStyle")).struck
        result = Table([])
        above: dict[int, GridCell] = {}
        rows = [row for row in descendants(table, "tr") if not is_on(row.find(W + "trPr"), "del")]
        for index, row in enumerate(rows):
            row_properties = row.find(W + "trPr")
            if is_on(row_properties, "tblHeader") and result.header_rows == index < 3:
                result.header_rows += 1
            column = number(row_properties, "gridBefore") or 0
            for element in descendants(row, "tc"):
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
        path = self.package.relationships[chunk.get(_RELATIONSHIP_ID, "")][1]
        content = self.read_embedded(self.package.read(path), path)
        self.content.warnings += content.warnings
        return content.blocks
