"""RTF, read to the same result as DOCX: tracked changes, struck and hidden text, fields, notes and tables."""

from dataclasses import dataclass, field, replace

from core.characters import raised
from ingestion.reading.blocks import Block, Content, Prose, flattened
from ingestion.reading.messages import refusal, warning
from ingestion.reading.prose_builder import ProseBuilder
from ingestion.reading.symbols import bullet, check_box, from_symbol_font
from ingestion.reading.word import rtf_tokens
from ingestion.reading.word.fields import Fields
from ingestion.reading.word.rtf_tokens import Word
from ingestion.reading.word.tables import PlacedRow, placed_table

_SWITCHES = {
    "strike": "struck", "striked": "struck", "revised": "inserted", "deleted": "deleted", "v": "hidden",
    "super": "raised",
}  # fmt: skip
_LABELS = frozenset({"listtext", "pntext"})
_ASIDES = frozenset({"footnote", "shptxt"})
_UNSET = 25  # a check box's state when its default holds


@dataclass(slots=True)
class _Story:
    """The main text, a note or a text box."""

    blocks: list[Block] = field(default_factory=list)
    prose: ProseBuilder = field(default_factory=ProseBuilder)
    asides: list[Block] = field(default_factory=list)
    rows: list[PlacedRow] = field(default_factory=list)
    cells: list[list[Block]] = field(default_factory=lambda: [[]])
    edges: list[int] = field(default_factory=lambda: [0])
    continued: set[int] = field(default_factory=set)
    in_table: bool = False
    heading: int = 0

    def end_paragraph(self) -> None:
        lines = self.prose.take()
        if lines and self.heading:
            lines[0].cue, lines[0].level = "heading", self.heading
        if not self.in_table:
            self.blocks += [placed_table(self.rows)] if self.rows else []
            self.blocks += [block for cell in self.cells for block in cell]
            self.rows, self.cells = [], [[]]
        (self.cells[-1] if self.in_table else self.blocks).extend([*lines, *self.asides])
        self.asides = []

    def finished(self) -> list[Block]:
        self.in_table = False
        self.end_paragraph()
        return self.blocks


@dataclass(frozen=True, slots=True)
class _Group:
    story: _Story
    opened_by: str = ""
    in_label: bool = False
    struck: bool = False
    inserted: bool = False
    deleted: bool = False
    hidden: bool = False
    raised: bool = False


def read_rtf(data: bytes) -> Content:
    reader = _Reader()
    try:
        for token in rtf_tokens.tokens(data):
            reader.read(token)
    except (ValueError, LookupError) as error:
        raise refusal("damaged", format="RTF") from error
    reader.content.blocks = reader.groups[0].story.finished()
    return reader.content


class _Reader:
    def __init__(self) -> None:
        self.content = Content()
        self.groups = [_Group(_Story())]
        self.fields = Fields()
        self.form: dict[str, int] = {}

    def read(self, token: Word | rtf_tokens.Text) -> None:
        group = self.groups[-1]
        if not isinstance(token, Word):
            self._text(token, group)
        elif token.name == "{":
            self.groups.append(replace(group, opened_by=""))
        elif token.name == "}":
            self._close(self.groups.pop())
        else:
            self.groups[-1] = self._formatted(token, group)
            self._act(token, group)
            _lay_out(token, group)

    def _text(self, token: rtf_tokens.Text, group: _Group) -> None:
        prose, text = group.story.prose, from_symbol_font(token.text, token.font)
        if self.fields.in_instruction:
            self.fields.instruct(text)
        elif group.deleted:
            prose.delete() if text.strip() else None
        elif group.hidden:
            self.content.warnings += [warning("hidden_text")] if text.strip() else []
        elif group.in_label:
            is_bullet = len(text.strip()) == 1 and (text != token.text or "\uf000" <= text[0] <= "\uf0ff")
            prose.add(bullet(token.text.strip(), token.font) if is_bullet else text.replace("\t", " "))
        else:
            self.fields.note_result()
            prose.add(raised(text) if group.raised else text, group.struck or group.inserted)

    def _formatted(self, word: Word, group: _Group) -> _Group:
        if word.name in _SWITCHES:
            return replace(group, **{_SWITCHES[word.name]: word.number != 0})  # type: ignore[arg-type]
        if word.name == "plain":
            return _Group(group.story, group.opened_by, group.in_label)
        if word.name in ("nosupersub", "sub"):
            return replace(group, raised=False)
        if word.name in _ASIDES:
            return _Group(_Story(), word.name)
        if word.name in _LABELS:
            return replace(group, in_label=True)
        return replace(group, opened_by=word.name) if word.name in ("field", "formfield") else group

    def _act(self, word: Word, group: _Group) -> None:
        prose = group.story.prose
        if word.name == "field":
            self.fields.begin()
        elif word.name == "fldrslt":
            self.fields.separate()
        elif word.name.startswith("ff"):
            self.form[word.name] = word.number or 0
        elif word.name == "mmath":
            prose.add_unreadable()
        elif word.name in ("pict", "object") and not self.fields.in_instruction:
            self.content.warnings.append(warning("pictures"))
            prose.add_picture()

    def _close(self, group: _Group) -> None:
        outer = self.groups[-1].story
        if group.opened_by == "field":
            self.fields.end(outer.prose, group.struck or group.inserted, group.hidden or group.deleted)
        elif group.opened_by == "formfield":
            state = self.form.get("ffres", _UNSET)
            is_ticked = bool(self.form.get("ffdefres") if state == _UNSET else state)
            self.fields.show(check_box(is_ticked) if self.form.get("fftype") == 1 else "", outer.prose, group.struck)
            self.form = {}
        elif group.opened_by == "footnote":
            outer.asides.append(Prose(flattened(group.story.finished()), "note", 1))
        elif group.opened_by == "shptxt":
            outer.asides += group.story.finished()


def _lay_out(word: Word, group: _Group) -> None:
    story = group.story
    match word.name:
        case "par" | "sect" | "nestcell" if not group.deleted:
            story.end_paragraph()
        case "line" | "page" | "column":
            story.prose.break_line()
        case "pard" if not group.in_label:
            story.in_table, story.heading = False, 0
        case "intbl":
            story.in_table = True
        case "outlinelevel" if (word.number or 0) < 9:
            story.heading = (word.number or 0) + 1
        case "trowd":
            story.edges, story.continued = [0], set()
        case "clvmrg":
            story.continued.add(len(story.edges) - 1)
        case "cellx":
            story.edges.append(word.number or 0)
        case "cell":
            story.in_table = True
            story.end_paragraph()
            story.cells.append([])
        case "row":
            story.rows.append(PlacedRow(story.cells[:-1], story.edges, story.continued))
            story.cells = [[]]
