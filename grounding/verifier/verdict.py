"""What the verifier decides. Offsets count code points, as `[start, end)`."""

import dataclasses
from dataclasses import dataclass
from typing import Literal

from core.bilingual import Bilingual

Risk = Literal["low", "medium", "high"]


@dataclass(frozen=True, slots=True)
class Citation:
    """A span of a source: `quote` is `text[start:end]` of the source whose key is `source`."""

    source: str
    start: int
    end: int
    quote: str
    page: int | None
    path: tuple[str, ...]
    article: str | None
    similarity: float
    ocr: bool = False


@dataclass(frozen=True, slots=True)
class Finding:
    """Why an answer is held. `start` and `end` mark the words in the answer."""

    rule: str
    message: Bilingual
    start: int
    end: int
    risk: Risk
    evidence: Citation | None = None  # the source's own words on the point
    replacement: str | None = None  # what would put answer[start:end] right, where the source leaves no doubt
    by_model: bool = False  # stands only while the confidence is under the threshold
    field: str | None = None  # set where the offsets are into this field's value, not into the answer


@dataclass(frozen=True, slots=True)
class ClaimResult:
    start: int
    end: int
    confidence: float
    decay: float
    citations: tuple[Citation, ...]
    signals: dict[str, float] = dataclasses.field(default_factory=dict, hash=False)  # what its confidence was made of


@dataclass(frozen=True, slots=True)
class FieldResult:
    name: str
    passed: bool
    confidence: float
    risk: Risk
    citations: tuple[Citation, ...]
    findings: tuple[Finding, ...]
    claims: tuple[ClaimResult, ...] = ()


@dataclass(frozen=True, slots=True)
class Verdict:
    passed: bool
    confidence: float
    risk: Risk
    claims: tuple[ClaimResult, ...]
    findings: tuple[Finding, ...]
    passages: tuple[Citation, ...] = ()  # everything retrieved, cited or not
    models: dict[str, str] = dataclasses.field(default_factory=dict)
    fields: tuple[FieldResult, ...] = ()
