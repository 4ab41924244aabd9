"""Embedding and entailment back ends, and the LLM client. Plain Python, with no Django."""

import core  # noqa: F401  (turns telemetry off before a back end is imported)
