"""The memo as a Word file with comments: the writer's own DOCX, or else its text set out anew."""

import io
from collections.abc import Sequence

import docx
import lxml.etree
from docx.document import Document
from docx.oxml import parse_xml
from docx.oxml.ns import qn
from docx.shared import Pt
from docx.text.run import Run

from grounding.memos.checking.comments import Comment
from grounding.memos.word.anchors import Element, ShownText, Splitter
from ingestion.reading.types import Reading

CONTENT_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
AUTHOR = "HCP"


def commented(original: bytes, memo: Reading, comments: Sequence[Comment], language: str) -> bytes:
    document = _own(original, memo) or _set_out(memo)
    shown, splitter = _shown(document, memo), Splitter(document.element.body)
    for comment in sorted(comments, key=lambda comment: comment.start):
        first, last = shown.find_near((comment.start, comment.end))
        text = comment.text(language)
        if first.offset is None:
            text = f"[{memo.text[comment.start : comment.end]}] {text}"
        runs = [Run(run, document) for run in splitter.runs_between(first, last)]  # type: ignore[arg-type]
        document.add_comment(runs, text.replace("\f", " ").replace("\v", " "), AUTHOR, AUTHOR)
    output = io.BytesIO()
    document.save(output)
    return output.getvalue()


def _own(original: bytes, memo: Reading) -> Document | None:
    """None also for a template, for Strict Open XML, and for a body that is only an embedded web page."""
    if memo.format != "docx":
        return None
    try:
        document = docx.Document(io.BytesIO(original))
    except (KeyError, ValueError, AttributeError, lxml.etree.XMLSyntaxError):
        return None
    return document if any(text.strip() for text in document.element.body.xpath(".//w:t/text()")) else None


def _set_out(memo: Reading) -> Document:
    document = docx.Document()
    document.core_properties.author = document.core_properties.comments = ""
    document.styles["Normal"].font.size = Pt(12)
    for chunk in memo.chunks:
        text = " ".join(memo.text[chunk.start : chunk.end].splitlines())
        document.add_paragraph().add_run(text).bold = chunk.kind == "heading" or None
    return document


def _shown(document: Document, memo: Reading) -> ShownText:
    notes: dict[tuple[str, str], Element] = {}
    for link in document.part.rels.values():
        if (kind := link.reltype.rpartition("/")[2].removesuffix("s")) in ("footnote", "endnote"):
            notes |= {(kind, note.get(qn("w:id"), "")): note for note in parse_xml(link.target_part.blob)}
    return ShownText(document.element.body, notes, memo.text)
