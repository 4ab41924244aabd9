"""Readers of formats that flow as text: plain text, Markdown, HTML, mail and spreadsheets."""
