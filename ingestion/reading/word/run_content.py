"""What the parts of a DOCX run show: text, symbols, and the state of a form's fields."""

from core.characters import raised
from ingestion.reading.prose_builder import ProseBuilder
from ingestion.reading.symbols import check_box, from_symbol_font
from ingestion.reading.word.package import Element, W, font_of, is_on, name_of, number, value

_WORD_2010 = "{http://schemas.microsoft.com/office/word/2010/wordml}"
_CHARACTERS = {"tab": "\t", "ptab": "\t", "noBreakHyphen": "-"}


def shown_text(part: Element, properties: Element | None) -> str:
    name = name_of(part)
    if name == "sym":
        return from_symbol_font(chr(int(part.get(W + "char", "20"), 16)), part.get(W + "font", ""))
    if name != "t":
        return _CHARACTERS.get(name, "")
    text = (part.text or "").replace("\n", " ")
    if font := font_of(properties):
        text = from_symbol_font(text, font)
    return raised(text) if value(properties, "vertAlign") == "superscript" else text


def form_value(field_start: Element) -> str:
    """A form's check box or list has a state, and no text."""
    for box in field_start.iter(W + "checkBox"):
        return check_box(is_on(box, "default" if value(box, "checked") is None else "checked"))
    for choices in field_start.iter(W + "ddList"):
        entries = [entry.get(W + "val", "") for entry in choices.iter(W + "listEntry")]
        return "".join(entries[number(choices, "result") or 0 :][:1])
    return ""


def control_box(control: Element) -> str:
    """A content control's state if it is a check box, whatever characters its author chose to draw it with."""
    box = control.find(f"{W}sdtPr/{_WORD_2010}checkbox")
    if box is None or len("".join(text.text or "" for text in control.iter(W + "t")).strip()) > 1:
        return ""
    state = box.find(_WORD_2010 + "checked")
    return check_box(state is not None and state.get(_WORD_2010 + "val", "1") in ("1", "true"))


def mark_picture(drawing: Element, prose: ProseBuilder) -> None:
    """An old equation or an ActiveX check box is part of its sentence, and so may be a picture set in the line."""
    parts = list(drawing.iter())
    kinds = " ".join(part.get("ProgID", "") for part in parts)
    if "Equation" in kinds or any(name_of(part) == "control" for part in parts):
        prose.add_unreadable()
    elif not any(name_of(part) == "anchor" or "position:absolute" in part.get("style", "") for part in parts):
        prose.add_picture()
