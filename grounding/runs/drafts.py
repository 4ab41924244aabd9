from dataclasses import asdict, dataclass, replace
from typing import Any

import msgspec

from grounding.verifier import Field, SuppliedCitation
from grounding.verifier.answer.reasoning import releasable_text
from grounding.verifier.thresholds import LONGEST_ANSWER, LONGEST_QUESTION

# What is accepted is what the verifier can check.
MAX_ANSWER_CHARACTERS = LONGEST_ANSWER
MAX_QUESTION_CHARACTERS = LONGEST_QUESTION
MAX_MESSAGES = 100
MAX_CONVERSATION_CHARACTERS = 50_000
MAX_CITATIONS = MAX_FIELDS = 200
# What stands in place of text that a purge has erased.
GONE = "〔已清除 · purged〕"


@dataclass(frozen=True)
class Draft:
    """Everything that someone asserts, before it is proven. A field with an empty value was not found."""

    answer: str
    citations: tuple[SuppliedCitation, ...] = ()
    fields: tuple[Field, ...] = ()

    @property
    def values(self) -> dict[str, str]:
        return {field.name: field.value for field in self.fields}

    @property
    def is_empty(self) -> bool:
        return not self.answer.strip() and not any(field.value.strip() for field in self.fields)

    def without_reasoning(self) -> "Draft":
        """The verifier skips a leading `<think>` block unread, so it is dropped before anything is checked."""
        return replace(self, answer=releasable_text(self.answer))

    @classmethod
    def from_json(cls, stored: Any) -> "Draft":
        return msgspec.convert(stored, cls)

    def to_json(self) -> Any:
        return msgspec.json.decode(msgspec.json.encode(asdict(self)))
