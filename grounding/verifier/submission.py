"""What a caller asks to have verified."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from hashlib import sha256

from grounding.verifier.governing.corpus import Corpus


@dataclass(frozen=True, slots=True)
class SuppliedCitation:
    """The caller's own pointer to evidence. It is checked, and never taken as proof."""

    quote: str | None = None
    article: str | None = None
    start: int | None = None
    end: int | None = None
    source: str | None = None  # a source's key


@dataclass(frozen=True, slots=True)
class Field:
    name: str
    value: str
    quote: str | None = None
    confidence: float | None = None  # the generator's own
    label: str | None = None  # the field in the document's words, where `name` is an identifier
    # The hash of a value that HCP's own code tied to this field in `quote`. An edited value no longer matches it.
    settled: str | None = None

    @property
    def is_settled(self) -> bool:
        return self.settled == self.as_settled().settled

    def as_settled(self) -> "Field":
        return replace(self, settled=sha256(f"{self.value}\n{self.quote}".encode(errors="replace")).hexdigest())


@dataclass(frozen=True, slots=True)
class Submission:
    answer: str
    question: str | None
    corpus: Corpus
    citations: Sequence[SuppliedCitation] = ()
    fields: Sequence[Field] = ()
    earlier: Sequence[str] = ()  # what the asker said in earlier turns, oldest first
