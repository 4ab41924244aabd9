"""Writes comments into a Word file, on the exact words."""
