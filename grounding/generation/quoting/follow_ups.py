"""A turn that only names a contract, such as 那远舟呢？, asks the last question again of that one."""

from collections.abc import Sequence

from core.folding import fold
from grounding.generation.quoting.topic import asks_overview, topic_of
from grounding.verifier.governing.text import GoverningText
from grounding.verifier.language.references import find_references
from grounding.verifier.thresholds import EARLIER_TURNS


def spelt_out(question: str, earlier: Sequence[str], governing: GoverningText) -> tuple[str, GoverningText]:
    """The question as it would be asked with no turns before it, and its governing text."""
    names = _names(question, governing)
    if len(names) == 1 and _only_names(question, governing):
        for turn in reversed(earlier[-EARLIER_TURNS:]):
            asked = _renamed(turn, names[0], governing)
            if not _only_names(asked, again := GoverningText(governing, asked, "")):
                return asked, again
    return question, governing


def _names(text: str, governing: GoverningText) -> list[str]:
    return [each.text for each in governing.library.mentions(fold(text).text) if each.keys]


def _only_names(question: str, governing: GoverningText) -> bool:
    text = governing.question
    return not (topic_of(question, governing).terms or asks_overview(text) or any(find_references(text)))


def _renamed(turn: str, name: str, governing: GoverningText) -> str:
    """The new name takes the old one's place, since "Can Acme terminate?" is about Acme's own right."""
    text = fold(turn).text
    for old in (names := _names(turn, governing)):
        text = text.replace(old, name)
    return text if names else f"{name}: {text}"
