"""Readers of fixed pages, PDFs and scans, which share one analysis of layout."""
