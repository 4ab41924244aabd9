"""Answering with no LLM: the provision that answers the question, word for word, or nothing."""
