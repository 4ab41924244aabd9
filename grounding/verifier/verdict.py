"""What the verifier decides. Offsets count code points, as `[start, end)`."""

import dataclasses
from dataclasses import dataclass
from typing import Literal

from core.bilingual import Bilingual

Risk = Literal["low", "medium", "high"]
Status = Literal["proven", "refuted", "unproven", "no_assertion"]
Basis = Literal["source", "calculated", "applied", "absent", "no_assertion"]
Prover = Literal["rules", "model", "llm", "reviewer"]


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
    final: bool = False  # no better proof can lift it


@dataclass(frozen=True, slots=True)
class Step:
    """One step of a calculation, as code redid it: `1,200元 × 10%` gives `120元`."""

    expression: str
    result: str


@dataclass(frozen=True, slots=True)
class Provision:
    """Text that governs the question, and why it does."""

    citation: Citation
    role: Literal["evidence", "amendment", "exception", "definition"]


@dataclass(frozen=True, slots=True)
class ClaimResult:
    start: int
    end: int
    confidence: float
    decay: float
    citations: tuple[Citation, ...]
    signals: dict[str, float] = dataclasses.field(default_factory=dict, hash=False)  # what its confidence was made of
    status: Status = "unproven"
    basis: Basis | None = None
    steps: tuple[Step, ...] = ()
    proved_by: Prover | None = None
    is_conclusion: bool = False
    suggestion: str | None = None  # a rewording of a held claim, which has itself passed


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
    provisions: tuple[Provision, ...] = ()
    provisional: str | None = None  # a held answer without its unproven claims, unless its conclusion is in doubt
