"""Two documents' results, field by field."""

from dataclasses import dataclass
from typing import Literal

from core.folding import fold
from grounding.generation.drafting.template import FieldSpec, Template
from grounding.generation.results import Result


@dataclass(frozen=True)
class Contrast:
    spec: FieldSpec
    sides: tuple[list[Result], list[Result]]

    @property
    def finding(self) -> Literal["same", "differs", "unknown"]:
        """What is held or was not found is unknown: silence differs from nothing."""
        if not all(side and all(result.value is not None for result in side) for side in self.sides):
            return "unknown"
        first, second = ({_meaning(result) for result in side} for side in self.sides)
        return "same" if first == second else "differs"


def by_field(template: Template, results: list[Result]) -> list[list[Result]]:
    return [[result for result in results if result.field == spec.name] for spec in template.fields]


def contrast(template: Template, first: list[Result], second: list[Result]) -> list[Contrast]:
    sides = zip(by_field(template, first), by_field(template, second), strict=True)
    return [Contrast(spec, pair) for spec, pair in zip(template.fields, sides, strict=True)]


def _meaning(result: Result) -> str:
    if result.outcome != "found":
        return result.outcome
    return result.parsed.key if result.parsed else fold(result.value or "").text
