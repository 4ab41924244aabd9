"""A message that asks nothing gets fixed words. An LLM's small talk would be held, and cost a lawyer a task."""

import re
import tomllib
from importlib.resources import files

from core.bilingual import Bilingual
from core.folding import fold
from grounding.generation.drafting.words import any_word, language_of
from grounding.verifier.language.wordlists import phrases

_WORDS = tomllib.loads((files(__package__) / "greetings.toml").read_text(encoding="utf-8"))
_GREETING = re.compile(any_word(tuple(phrases(_WORDS["greetings"]))))
_PADDING = re.compile(any_word(tuple(phrases(_WORDS["padding"]))))
INVITATION = Bilingual(
    "欢迎就合同或法规提问。每个回答都会先对照封存的文档核验。",
    "Ask about a contract or a law. Each answer is first checked against the sealed documents.",
)


def reply_to_greeting(message: str) -> str | None:
    """None if the message has any other word."""
    rest, greetings = _GREETING.subn("", fold(message).text)
    has_more = any(map(str.isalnum, _PADDING.sub("", rest) if greetings else rest))
    return None if has_more else INVITATION.in_language(language_of(message))
