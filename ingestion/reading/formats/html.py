"""Web pages, as a browser shows them."""

import re
from typing import TypeAlias

import lxml.etree
import lxml.html

from core.characters import is_wide, raised
from ingestion.reading import limits
from ingestion.reading.blocks import Block, Content, GridCell, Table
from ingestion.reading.formats import css
from ingestion.reading.formats.css import Look, list_style, style_of
from ingestion.reading.messages import refusal, warning
from ingestion.reading.numerals import list_number
from ingestion.reading.prose_builder import ProseBuilder
from ingestion.reading.symbols import check_box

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
_SPACES = re.compile(r"[ \t\r\n\f]+")


def read_html(markup: str, stylesheets: str = "") -> Content:
    """`stylesheets` are those that came with the page, as in a web archive."""
    # Browsers show what follows a stray closing tag, and the parser would drop it.
    markup = re.sub(r"(?i)</(?:html|body)\s*>", "", markup)
    content = Content()
    if (root := _parsed(markup)) is None:
        return content
    links = [link for link in root.iter("link") if "stylesheet" in link.get("rel", "").lower()]
    if stylesheets or root.find(".//style") is not None:
        every = stylesheets + "".join(style.text or "" for style in root.iter("style"))
        root = _parsed(css.inlined(markup, stylesheets + css.generated_as_properties(every)))
    if (links and not stylesheets) or any(css.adds_words(style.text or "") for style in root.iter("style")):
        content.warnings.append(warning("stylesheet"))
    content.blocks = _Walker(content).blocks_of(root, Look())
    return content


def _parsed(markup: str) -> Element:
    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = lxml.etree.fromstring(markup.encode() or b" ", parser)
    if any("depth" in error.message for error in parser.error_log):
        raise refusal("too_deep")
    return root


class _Walker:
    def __init__(self, content: Content) -> None:
        self.content = content
        self.blocks: list[Block] = []
        self.prose = ProseBuilder()
        self.label = ""
        self.counters: list[tuple[str, int]] = []

    def blocks_of(self, element: Element, look: Look) -> list[Block]:
        self._children(element, frozenset(), look.within(style_of(element)))
        self._flush()
        return self.blocks

    def _children(self, element: Element, within: frozenset[str], look: Look) -> None:
        self._generated(element, "before")
        self._text(element.text, within, look)
        for child in element:
            self._element(child, within, look)
            self._text(child.tail, within, look)
        self._generated(element, "after")

    def _generated(self, element: Element, side: str) -> None:
        """A stylesheet's own words may be a 不. Which rule wins is not worked out in full, so they are doubtful."""
        if words := css.generated_words(element, side):
            self.prose.add_unreadable(words)

    def _element(self, element: Element, within: frozenset[str], look: Look) -> None:
        tag = element.tag
        if tag in _SKIPPED or self._is_hidden(element):
            return
        look = look.within(style_of(element))
        if tag == "br":
            self.prose.break_line()
        elif tag == "del":
            self.prose.delete()
        elif tag in ("input", "select"):
            self._text(_field_value(element), within, look)
        elif tag == "img":
            self.content.warnings.append(warning("pictures"))
            self.prose.add_picture()
        elif tag == "math":
            self.prose.add_unreadable(" ".join(" ".join(element.itertext()).split()) or "\ufffd")
        elif tag == "table":
            self._flush()
            self._table(element, look)
        elif tag in _BLOCKS:
            self._block(element, within | {tag}, look)
        else:
            self._children(element, within | {tag}, look)

    def _is_hidden(self, element: Element) -> bool:
        is_closed = element.tag == "dialog" and element.get("open") is None
        hidden = css.hides_all(style_of(element)) or element.get("hidden") is not None or is_closed
        if hidden and element.text_content().strip():
            self.content.warnings.append(warning("hidden_text"))
        # LibreOffice saves a page's header and footer as divisions with these titles.
        return hidden or (element.tag == "div" and element.get("title") in ("header", "footer"))

    def _block(self, element: Element, within: frozenset[str], look: Look) -> None:
        tag = element.tag
        self._flush()
        if tag in ("ol", "ul"):
            format = _LIST_FORMATS.get(list_style(element) or element.get("type", ""), "decimal")
            self.counters.append((format if tag == "ol" else "bullet", _integer(element, "start", 1) - 1))
        elif tag == "li" and self.counters:
            self.label = self._next_label(element)
        self._children(element, within, look)
        self._flush(int(tag[1]) if re.fullmatch("h[1-6]", tag) else 0)
        if tag in ("ol", "ul"):
            self.counters.pop()
        elif tag == "li":
            self.label = ""

    def _next_label(self, item: Element) -> str:
        format, count = self.counters[-1]
        self.counters[-1] = format, (count := _integer(item, "value", count + 1))
        if format == "none" or list_style(item) == "none":
            return ""
        number = list_number(count, format)
        return "• " if format == "bullet" else f"{number}、" if is_wide(number) else f"{number}. "

    def _text(self, text: str | None, within: frozenset[str], look: Look) -> None:
        if not text:
            return
        if look.is_invisible and text.strip():
            self.content.warnings.append(warning("hidden_text"))
            return
        if "pre" in within:
            for index, line in enumerate(text.split("\n")):
                if index:
                    self.prose.break_line()
                self.prose.add(line, look.struck)
            return
        text = _SPACES.sub(_collapsed, text)
        text = raised(text) if "sup" in within else text
        self.prose.add(text.lstrip(" ") if self.prose.ends_in_space() else text, look.struck)

    def _flush(self, heading: int = 0) -> None:
        lines = self.prose.take(self.label)
        if lines:
            self.label = ""
        if lines and heading:
            lines[0].cue, lines[0].level = "heading", heading
        self.blocks += lines

    def _inner(self, element: Element, look: Look) -> list[Block]:
        return _Walker(self.content).blocks_of(element, look)

    def _table(self, table: Element, outer: Look) -> None:
        rows, looks, cells = [], [], []
        pending = [(child, outer) for child in reversed(table)]
        while pending:
            child, look = pending.pop()
            if child.tag in _SKIPPED or self._is_hidden(child):
                continue
            if child.tag in ("thead", "tbody", "tfoot", "form"):
                pending += [(inner, look.within(style_of(child))) for inner in reversed(child)]
            elif child.tag == "tr":
                rows.append(child)
                looks.append(look.within(style_of(child)))
            else:
                self.blocks += self._inner(child, look)
        covered_until: dict[int, int] = {}
        for number, row in enumerate(rows):
            column = 0
            for cell in (cell for cell in row if not self._is_hidden(cell)):
                while covered_until.get(column, 0) > number:
                    column += 1
                height = max(1, _integer(cell, "rowspan", 1) or len(rows))
                width = min(max(1, _integer(cell, "colspan", 1)), limits.TABLE_COLUMNS)
                cells.append(GridCell(number, column, self._inner(cell, looks[number]), height, width))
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
        return check_box("checked" in field.attrib)
    return field.get("value", "") if field.get("type", "text") in ("text", "number", "date") else ""


def _integer(element: Element, attribute: str, default: int) -> int:
    value = element.get(attribute, "").strip()
    return int(value) if value.isdecimal() and len(value) < 7 else default
