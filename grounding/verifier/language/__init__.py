"""Reads Chinese and English sentences into tokens that rules can compare. Word lists are in `words/`."""
