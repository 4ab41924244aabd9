"""Web pages, and the single-file archives (MHT) that browsers and Word save them in."""

import email
import email.policy
import re
from typing import TypeAlias

import lxml.etree
import lxml.html

from core.characters import is_wide, raised
from ingestion.reading import limits
from ingestion.reading.blocks import Block, Content, GridCell, Table
from ingestion.reading.formats.text import decode
from ingestion.reading.messages import refusal, warning
from ingestion.reading.numerals import list_number
from ingestion.reading.prose_builder import ProseBuilder

Element: TypeAlias = lxml.html.HtmlElement

_SKIPPED = frozenset({
    "head", "script", "style", "template", "noscript", "nav", "svg", "iframe", "object", "button", "rt", "rp",
    "title", "xml", "datalist",
})  # fmt: skip
_BLOCKS = frozenset({
    "address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "details", "div", "dl", "dt",
    "fieldset", "figcaption", "figure", "footer", "form", "h1", "h2", "h3", "h4", "h5", "h6", "header", "hr",
    "legend", "li", "main", "ol", "p", "pre", "section", "summary", "td", "th", "tr", "ul",
})  # fmt: skip
_LIST_FORMATS = {
    "a": "lowerLetter", "lower-alpha": "lowerLetter", "lower-latin": "lowerLetter",
    "A": "upperLetter", "upper-alpha": "upperLetter", "upper-latin": "upperLetter",
    "i": "lowerRoman", "lower-roman": "lowerRoman", "I": "upperRoman", "upper-roman": "upperRoman",
    "cjk-ideographic": "chineseCountingThousand", "simp-chinese-informal": "chineseCountingThousand",
    "trad-chinese-informal": "chineseCountingThousand", "none": "none",
}  # fmt: skip
_LIST_STYLE = re.compile(r"list-style(?:-type)?\s*:\s*([\w-]+)")
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.I)
_HIDDEN_CLASS = re.compile(r"(?:^|[},>])\s*\.([\w-]+)\s*\{[^{}]{0,300}?display\s*:\s*none")
_MEDIA_RULE = re.compile(r"@media[^{]*\{(?:[^{}]*\{[^{}]*\})*")
_SPACES = re.compile(r"[ \t\r\n\f]+")


def read_html(markup: str) -> Content:
    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    # Browsers show what follows a stray closing tag, and the parser would drop it.
    root = lxml.etree.fromstring(re.sub(r"(?i)</(?:html|body)\s*>", "", markup).encode() or b" ", parser)
    if any("depth" in error.message for error in parser.error_log):
        raise refusal("too_deep")
    if root is None:
        return Content()
    styles = _MEDIA_RULE.sub("", " ".join(style.text or "" for style in root.iter("style")))
    walker = _Walker(Content(), frozenset(_HIDDEN_CLASS.findall(styles)))
    walker.content.blocks = walker.blocks_of(root)
    return walker.content


def read_web_archive(data: bytes) -> Content:
    for part in email.message_from_bytes(data, policy=email.policy.default).walk():
        if part.get_content_type() == "text/html" and isinstance(body := part.get_payload(decode=True), bytes):
            return read_html(decode(body))
    raise refusal("damaged", format="MHT")


class _Walker:
    def __init__(self, content: Content, hidden_classes: frozenset[str]) -> None:
        self.content = content
        self.hidden_classes = hidden_classes
        self.blocks: list[Block] = []
        self.prose = ProseBuilder()
        self.label = ""
        self.counters: list[tuple[str, int]] = []

    def blocks_of(self, element: Element) -> list[Block]:
        self._children(element, frozenset())
        self._flush()
        return self.blocks

    def _children(self, element: Element, within: frozenset[str]) -> None:
        self._text(element.text, within)
        for child in element:
            self._element(child, within)
            self._text(child.tail, within)

    def _element(self, element: Element, within: frozenset[str]) -> None:
        tag = element.tag
        if tag in _SKIPPED or self._is_hidden(element):
            return
        if tag == "br":
            self.prose.break_line()
        elif tag == "del":
            self.prose.delete()
        elif tag in ("input", "select"):
            self.prose.add(_field_value(element))
        elif tag == "img":
            self.content.warnings.append(warning("pictures"))
        elif tag == "table":
            self._flush()
            self._table(element)
        elif tag in _BLOCKS:
            self._block(element, within | {tag})
        else:
            struck = "line-through" in element.get("style", "")
            self._children(element, within | {"s" if struck else tag})

    def _is_hidden(self, element: Element) -> bool:
        classes = element.get("class", "").split()
        by_style = _HIDDEN.search(element.get("style", "")) or not self.hidden_classes.isdisjoint(classes)
        hidden = bool(by_style) or element.get("hidden") is not None
        if hidden and element.text_content().strip():
            self.content.warnings.append(warning("hidden_text"))
        # LibreOffice saves a page's header and footer as divisions with these titles.
        return hidden or (element.tag == "div" and element.get("title") in ("header", "footer"))

    def _block(self, element: Element, within: frozenset[str]) -> None:
        tag = element.tag
        self._flush()
        if tag in ("ol", "ul"):
            style = _LIST_STYLE.search(element.get("style", ""))
            format = _LIST_FORMATS.get(style[1] if style else element.get("type", ""), "decimal")
            self.counters.append((format if tag == "ol" else "bullet", _integer(element, "start", 1) - 1))
        elif tag == "li" and self.counters:
            self.label = self._next_label(element)
        self._children(element, within)
        self._flush(int(tag[1]) if re.fullmatch("h[1-6]", tag) else 0)
        if tag in ("ol", "ul"):
            self.counters.pop()
        elif tag == "li":
            self.label = ""

    def _next_label(self, item: Element) -> str:
        format, count = self.counters[-1]
        self.counters[-1] = format, (count := _integer(item, "value", count + 1))
        if format == "none" or "none" in _LIST_STYLE.findall(item.get("style", "")):
            return ""
        number = list_number(count, format)
        return "• " if format == "bullet" else f"{number}、" if is_wide(number) else f"{number}. "

    def _text(self, text: str | None, within: frozenset[str]) -> None:
        if not text:
            return
        revised = not within.isdisjoint(("ins", "s", "strike"))
        if "pre" in within:
            for index, line in enumerate(text.split("\n")):
                if index:
                    self.prose.break_line()
                self.prose.add(line, revised)
            return
        text = _SPACES.sub(_collapsed, text)
        text = raised(text) if "sup" in within else text
        self.prose.add(text.lstrip(" ") if self.prose.ends_in_space() else text, revised)

    def _flush(self, heading: int = 0) -> None:
        lines = self.prose.take(self.label)
        if lines:
            self.label = ""
        if lines and heading:
            lines[0].cue, lines[0].level = "heading", heading
        self.blocks += lines

    def _inner(self, element: Element) -> list[Block]:
        return _Walker(self.content, self.hidden_classes).blocks_of(element)

    def _table(self, table: Element) -> None:
        rows, cells = [], []
        pending = list(reversed(table))
        while pending:
            child = pending.pop()
            if child.tag in _SKIPPED or self._is_hidden(child):
                continue
            if child.tag in ("thead", "tbody", "tfoot", "form"):
                pending += reversed(child)
            elif child.tag == "tr":
                rows.append(child)
            else:
                self.blocks += self._inner(child)
        covered_until: dict[int, int] = {}
        for number, row in enumerate(rows):
            column = 0
            for cell in (cell for cell in row if not self._is_hidden(cell)):
                while covered_until.get(column, 0) > number:
                    column += 1
                height = max(1, _integer(cell, "rowspan", 1) or len(rows))
                width = min(max(1, _integer(cell, "colspan", 1)), limits.TABLE_COLUMNS)
                cells.append(GridCell(number, column, self._inner(cell), height, width))
                covered_until.update(dict.fromkeys(range(column, column + width), number + height))
                column += width
        headers = next((at for at, row in enumerate(rows) if any(cell.tag != "th" for cell in row)), 0)
        self.blocks.append(Table(cells, headers))


def _collapsed(gap: re.Match[str]) -> str:
    """One space, or none for a line break in the source between characters that take no space."""
    before, after = gap.string[gap.start() - 1 : gap.start()], gap.string[gap.end() : gap.end() + 1]
    wraps_chinese = "\n" in gap[0] and is_wide(before) and is_wide(after) and before not in "条章节编"
    return "" if wraps_chinese else " "


def _field_value(field: Element) -> str:
    if field.tag == "select":
        return "".join(option.text_content() for option in field.iter("option") if "selected" in option.attrib)
    if field.get("type") in ("checkbox", "radio"):
        return "☑" if "checked" in field.attrib else "□"
    return field.get("value", "") if field.get("type", "text") in ("text", "number", "date") else ""


def _integer(element: Element, attribute: str, default: int) -> int:
    value = element.get(attribute, "").strip()
    return int(value) if value.isdecimal() and len(value) < 7 else default
