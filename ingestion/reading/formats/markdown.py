"""Markdown, read as the page it renders to."""

import re

from markdown_it import MarkdownIt

from ingestion.reading.blocks import Content
from ingestion.reading.formats.html import read_html
from ingestion.reading.symbols import check_box

_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n(.*?)\n(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.S)
# What a site generator keeps about a page: a short value under a programmer's name, or a list of such values.
_METADATA_LINE = re.compile(r"(?:[a-z][a-z\d_-]*:|\s*- |\s+[a-z][a-z\d_-]*:)[^。；]{0,200}(?<![a-z\d)]\.)")
_MULTIPLICATION = re.compile(r"(?<=[\d%)）元天月年])\*(?=[\d(（])")
# CommonMark leaves these as asterisks when Chinese punctuation stands just inside them.
_BOLD = re.compile(r"(?<![*\\])\*\*(?![\s*])([^*\n]{1,500})(?<=\S)\*\*(?!\*)")
_TASK = re.compile(r"^([ \t]*)[-*+] \[([ xX])\](?= )", re.M)
_TAG = re.compile(r"(?<!\\)<(?:(/?[A-Za-z][A-Za-z\d-]*)(?=[\s/>])|!--|\?)")
_NEVER_CLOSED = frozenset({"br", "hr", "img", "input", "col", "p", "li", "tr", "td", "th"})
# Stands for a "<" that opens no markup while the text is parsed. Unicode keeps it for such private use.
_ANGLE = "\ufdd0"


def read_markdown(text: str) -> Content:
    # In a legal document indented text is prose and not code, and "[1]: ..." is a note and not a link's address.
    parser = MarkdownIt("commonmark", {"breaks": True}).enable(["table", "strikethrough"])
    parser.disable(["code", "reference"])
    text = _TASK.sub(lambda task: task[1] + check_box(task[2] != " "), _without_metadata(text))
    tokens = parser.parse(_with_placeholders_kept(_BOLD.sub(r"\1", _MULTIPLICATION.sub(r"\\*", text))))
    written: dict[int, str] = {}
    for token in tokens:
        if token.type == "ordered_list_open":
            written.pop(token.level + 1, None)
        elif token.type == "list_item_open" and token.info:
            # An excerpt's numbers stand as written, unless every item is lazily numbered alike.
            if token.info != written.get(token.level):
                token.attrSet("value", token.info)
            written[token.level] = token.info
    return read_html(parser.renderer.render(tokens, parser.options, {}).replace(_ANGLE, "&lt;"))


def _without_metadata(text: str) -> str:
    """A document may also open with a rule, and then what follows is its text."""
    front = _FRONT_MATTER.match(text)
    if front is None:
        return text
    lines = front[1].split("\n")
    is_metadata = not lines[0].startswith("-") and all(_METADATA_LINE.fullmatch(line.rstrip()) for line in lines)
    return ("" if is_metadata else f"{front[1]}\n\n") + text[front.end() :]


def _with_placeholders_kept(text: str) -> str:
    """<Buyer Address> and <title> are words to fill in. A tag is markup only if the text also closes it."""
    names = {tag.lower() for tag in _TAG.findall(text)}
    markup = _NEVER_CLOSED | {name for name in names if f"/{name}" in names} - {"title"}
    last_comment_end = text.rfind("-->")

    def shown(tag: re.Match[str]) -> str:
        is_comment = tag[0] == "<!--" and tag.start() < last_comment_end
        return tag[0] if is_comment or (tag[1] or "").lower().lstrip("/") in markup else _ANGLE + tag[0][1:]

    return _TAG.sub(shown, text)
