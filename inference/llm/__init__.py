"""One client for every server that speaks the OpenAI protocol. Plain Python, with no database."""

from inference.llm.errors import LlmError
from inference.llm.settings import LlmSettings

__all__ = ["LlmError", "LlmSettings"]
