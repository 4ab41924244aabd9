"""Reads legal documents into text, provisions and positions. Plain Python, with no Django."""

from ingestion.reading.structure.cutting import read_text
from ingestion.reading.structure.labels import ArticleNumber, article_number
from ingestion.reading.types import Reading, UnreadableFileError

__all__ = ["ArticleNumber", "Reading", "UnreadableFileError", "article_number", "read_text"]
