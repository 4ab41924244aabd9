"""What a template asks for."""

from dataclasses import dataclass
from typing import Literal

from core.bilingual import Bilingual

Kind = Literal["name", "money", "date", "period", "ratio", "measure", "text", "clause", "composed", "check", "derived"]
Outcome = Literal["found", "says_no", "met", "not_met", "not_found", "unsure"]

TYPED: tuple[Kind, ...] = ("money", "date", "period", "ratio", "measure")
UNSAID = Bilingual("", "")


@dataclass(frozen=True, slots=True)
class FieldSpec:
    name: str
    label: Bilingual
    kind: Kind
    guidance: Bilingual = UNSAID
    cues: tuple[str, ...] = ()  # words of which one must stand near a quote
    most: int = 1  # above 1, the field is a list
    optional: bool = False  # no reviewer need confirm that it was not found
    # A checklist item's two verdicts, each as a sentence that the verifier can check.
    met: Bilingual = UNSAID
    not_met: Bilingual = UNSAID
    formula: str = ""  # of a derived field, such as `start + term`


@dataclass(frozen=True)
class Template:
    title: Bilingual
    fields: tuple[FieldSpec, ...]

    @property
    def asked(self) -> tuple[FieldSpec, ...]:
        return tuple(spec for spec in self.fields if spec.kind != "derived")


# An answer is generated as an extraction with this one field.
ANSWER = FieldSpec("answer", Bilingual("回答", "Answer"), "composed")
