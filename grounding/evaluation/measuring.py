"""Runs the verifier and the baselines over labelled cases."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from grounding.evaluation.baselines import Sample, baseline_scores
from grounding.evaluation.cases import Case
from grounding.proving.standalone import verify_with_llm
from grounding.verifier import Policy, Verdict

LABELS = ("supported", "unsupported")

_CASES_AT_ONCE = 32


@dataclass(frozen=True, slots=True)
class Outcome:
    id: str
    supported: bool
    kind: str
    held: bool
    confidence: float
    rules: frozenset[str] = frozenset()
    baselines: Mapping[str, float] = field(default_factory=dict)


def measure(cases: Sequence[Case], policy: Policy, *, baselines: bool) -> Iterator[Outcome]:
    for start in range(0, len(cases), _CASES_AT_ONCE):
        batch = cases[start : start + _CASES_AT_ONCE]
        verdicts = verify_with_llm([case.submission for case in batch], policy)
        samples = [Sample(case.submission.answer, case.texts) for case in batch]
        yield from map(outcome_of, batch, verdicts, baseline_scores(samples) if baselines else [{}] * len(batch))


def outcome_of(case: Case, verdict: Verdict, baselines: Mapping[str, float]) -> Outcome:
    return Outcome(
        id=str(case.id),
        supported=case.label == "supported",
        kind=str(case.kind or case.label),
        held=not verdict.passed,
        confidence=verdict.confidence,
        rules=frozenset(finding.rule for finding in verdict.findings),
        baselines=baselines,
    )
