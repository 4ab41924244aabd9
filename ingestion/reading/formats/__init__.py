"""Readers of formats that flow as text: plain text, Markdown and HTML."""
