"""Markdown, read as the page it renders to."""

import re

from markdown_it import MarkdownIt

from ingestion.reading.blocks import Content
from ingestion.reading.formats.html import read_html

_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n(?=[\w-]+ *:).*?\n(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.S)
_MULTIPLICATION = re.compile(r"(?<=[\d%)）元天月年])\*(?=[\d(（])")
# CommonMark leaves these as asterisks when Chinese punctuation stands just inside them.
_BOLD = re.compile(r"(?<![*\\])\*\*(?![\s*])([^*\n]{1,500})(?<=\S)\*\*(?!\*)")


def read_markdown(text: str) -> Content:
    # Indented text is prose in a legal document, never code.
    parser = MarkdownIt("commonmark", {"breaks": True}).enable(["table", "strikethrough"]).disable("code")
    text = _BOLD.sub(r"\1", _MULTIPLICATION.sub(r"\\*", _FRONT_MATTER.sub("", text)))
    tokens = parser.parse(text)
    written: dict[int, str] = {}
    for token in tokens:
        if token.type == "ordered_list_open":
            written.pop(token.level + 1, None)
        elif token.type == "list_item_open" and token.info:
            # An excerpt's numbers stand as written, unless every item is lazily numbered alike.
            if token.info != written.get(token.level):
                token.attrSet("value", token.info)
            written[token.level] = token.info
    return read_html(parser.renderer.render(tokens, parser.options, {}))
