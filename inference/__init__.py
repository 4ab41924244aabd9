"""Embedding and entailment back ends, and the LLM client. Plain Python, with no Django."""
