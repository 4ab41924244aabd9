"""Reads legal documents into text, provisions and positions. Plain Python, with no Django."""

from ingestion.reading.archives import is_clutter, unpack
from ingestion.reading.boxes import Box, highlight
from ingestion.reading.child_process import read_file_limited
from ingestion.reading.corrections import Confirm, Edit, InvalidEditError, Join, Replace, SetArticle, Split, revise
from ingestion.reading.files import read_file
from ingestion.reading.outlines import OutlineEntry, outline
from ingestion.reading.structure.cutting import read_text
from ingestion.reading.structure.labels import ArticleNumber, article_number
from ingestion.reading.types import Reading, UnreadableFileError

__all__ = [
    "ArticleNumber", "Box", "Confirm", "Edit", "InvalidEditError", "Join", "OutlineEntry", "Reading", "Replace",
    "SetArticle", "Split", "UnreadableFileError", "article_number", "highlight", "is_clutter", "outline",
    "read_file", "read_file_limited", "read_text", "render_page", "revise", "unpack",
]  # fmt: skip


def render_page(data: bytes, page_number: int, scale: float = 1.5) -> bytes:
    """A PNG of a page of a PDF or scan, counted from 1. Raises `IndexError` if there is no such page."""
    from ingestion.reading.pdf import opening

    return opening.page_png(data, page_number, scale)
