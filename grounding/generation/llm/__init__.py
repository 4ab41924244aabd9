"""One client for every server that speaks the OpenAI protocol. Plain Python, with no database."""

from grounding.generation.llm.errors import LlmError
from grounding.generation.llm.settings import LlmSettings

__all__ = ["LlmError", "LlmSettings"]
