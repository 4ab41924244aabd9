"""Readers of Word files, DOCX and DOC."""
