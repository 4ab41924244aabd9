"""An answer as its reader will see it, from the very parse that was checked. Every character of it is escaped."""

from collections.abc import Iterable, Iterator
from itertools import groupby, zip_longest

from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe
from markdown_it.token import Token

from core.marking import marked
from grounding.verifier.answer.markdown import Layout

BLOCKS = {"p", "ul", "ol", "li", "blockquote", "table", "thead", "tbody", "tr", "th", "td", "em", "strong"}
EMPTY = {"softbreak": "<br>", "hardbreak": "<br>", "hr": "<hr>"}
WRAPPED = {"code_inline": "code", "fence": "pre"}


def answer_html(answer: str, spans: Iterable[tuple[int, int, str]] = ()) -> SafeString:
    """Spans are (start, end, CSS classes), and may overlap. Put the result in an element of class `answer`."""
    marks = [piece.marks for piece in marked(answer, spans) for _ in piece.text]
    return mark_safe("".join(_html(token, marks) for token in _tokens(answer)))


def answer_text(answer: str) -> str:
    """Its words on one line, without markup."""
    words = (token.content or ("" if token.tag in ("em", "strong") else " ") for token in _tokens(answer))
    return " ".join("".join(words).split())


def claim_text(claim: str) -> str:
    """A claim may end inside a bold stretch of its answer."""
    return answer_text(claim).replace("**", "")


def _tokens(answer: str) -> Iterator[Token]:
    for token in Layout(answer).tokens:
        yield from [token] if token.children is None else token.children


def _html(token: Token, marks: list[str]) -> str:
    if token.type in EMPTY:
        return EMPTY[token.type]
    if token.nesting:
        return "" if token.hidden else _tag(token)
    text = "".join(_marked_text(token, marks))
    return f"<{tag}>{text}</{tag}>" if (tag := WRAPPED.get(token.type)) else text


def _tag(token: Token) -> str:
    # What is left is a heading. An answer's headings all rank below those of the page.
    tag = token.tag if token.tag in BLOCKS else "h3"
    if token.nesting < 0:
        return f"</{tag}>"
    return format_html('<ol start="{}">', token.attrs["start"]) if "start" in token.attrs else f"<{tag}>"


def _marked_text(token: Token, marks: list[str]) -> Iterator[str]:
    located = (marks[at] for at in token.meta.get("positions", [])[: len(token.content)])
    for names, run in groupby(zip_longest(token.content, located, fillvalue=""), lambda pair: pair[1]):
        text = "".join(character for character, _ in run)
        yield format_html('<mark class="{}">{}</mark>', names, text) if names else escape(text)
