"""A run's fields as they may be shown outside review. A held value never passes through here."""

from dataclasses import astuple, dataclass, replace

from audit.hashing import sha256_of
from core.bilingual import Bilingual
from core.folding import fold
from core.localization import localized
from grounding.generation.drafting import values
from grounding.generation.drafting.template import TYPED, FieldSpec, Outcome, Template
from grounding.models import Run, RunKind, RunStatus
from grounding.runs import generator_findings
from grounding.runs.drafts import Draft
from grounding.runs.parts import standing_part
from grounding.verifier import Field
from grounding.verifier.verdict import Citation, FieldResult


@dataclass(frozen=True)
class Result:
    name: str  # such as `guarantors[2]`
    label: str
    status: RunStatus
    outcome: Outcome
    value: str | None = None
    parsed: values.Value | None = None
    citations: tuple[Citation, ...] = ()
    confidence: float | None = None  # the generator's own
    incomplete: bool = False
    derived: bool = False

    @property
    def field(self) -> str:
        return field_of(self.name)


def field_of(name: str) -> str:
    return name.partition("[")[0]


def field_named(run: Run, words: str) -> str:
    """The name of the released field that someone means by its key or its label, or else their words."""
    released = Draft.from_json(run.release.draft).fields if run.release else ()
    template = run.generation.template if run.kind == RunKind.EXTRACTION else None
    labels = {spec.name: astuple(spec.label) for spec in template.detail.fields} if template else {}
    for field in sorted(released, key=lambda field: field.name != words):
        names = (field.name, field_of(field.name), field.label or "", *labels.get(field_of(field.name), ()))
        if words and fold(words).text in (fold(name).text for name in names):
            # Of a list, no one entry is meant.
            entries = [each for each in released if field_of(each.name) == field_of(field.name)]
            return field.name if field.name == words or len(entries) == 1 else field_of(field.name)
    return words


def value_text(value: values.Value) -> str:
    return localized(Bilingual(values.as_text(value, "zh"), values.as_text(value, "en")))


def results_of(run: Run) -> list[Result]:
    """A released field stands while others wait for review, for as long as its sources do."""
    verdict = run.release if run.status == RunStatus.RELEASED else run.verdict
    if verdict is None or not verdict.detail.fields:
        return []
    released = run.release if run.status == RunStatus.RELEASED else standing_part(run)
    standing = {judged.name for judged in released.detail.fields} if released else set()
    drafted = {field.name: field for field in Draft.from_json(verdict.draft).fields}
    results = [_result(run, drafted[judged.name], judged, judged.name in standing) for judged in verdict.detail.fields]
    template = run.generation.template if run.kind == RunKind.EXTRACTION else None
    return _by_template(run, template.detail, results) if template else results


def _result(run: Run, field: Field, judged: FieldResult, stands: bool) -> Result:
    label = field.label or field.name
    if stands and field.value.strip():
        status = RunStatus.RELEASED
        return Result(field.name, label, status, "found", field.value, None, judged.citations, field.confidence)
    if stands or run.status == RunStatus.NO_EVIDENCE:
        return Result(field.name, label, RunStatus.NO_EVIDENCE, "not_found")
    is_absent = not field.value.strip() and all(each.rule == generator_findings.NOT_FOUND for each in judged.findings)
    return Result(field.name, label, RunStatus(run.status), "not_found" if is_absent else "unsure")


def _by_template(run: Run, template: Template, results: list[Result]) -> list[Result]:
    findings = run.verdict.detail.findings if run.verdict else ()
    full = {field_of(each.field) for each in findings if each.rule == generator_findings.INCOMPLETE and each.field}
    by_field: dict[str, list[Result]] = {spec.name: [] for spec in template.fields}
    for result in results:
        by_field.setdefault(result.field, []).append(result)
    for spec in template.asked:
        entries = [_typed(run, spec, each, spec.name in full) for each in by_field[spec.name]]
        # A gap in a list, which a reviewer left empty, is no entry of it.
        by_field[spec.name] = [each for each in entries if each.status != RunStatus.NO_EVIDENCE] or entries[:1]
    for spec in template.fields:
        if spec.kind == "derived":
            by_field[spec.name] = [_derived(run, spec, by_field)]
    return [result for entries in by_field.values() for result in entries]


def _typed(run: Run, spec: FieldSpec, result: Result, incomplete: bool) -> Result:
    result = replace(result, label=localized(spec.label), incomplete=incomplete)
    if result.value is None:
        return result
    # Read off the value, so that a reviewer's correction changes the outcome with it.
    if result.value in (spec.met.zh, spec.met.en):
        return replace(result, outcome="met")
    if result.value in (spec.not_met.zh, spec.not_met.en):
        return replace(result, outcome="not_met")
    if run.generation.denials.get(result.name) == sha256_of(result.value):
        return replace(result, outcome="says_no")
    return replace(result, parsed=values.parse(spec.kind, result.value) if spec.kind in TYPED else None)


def _derived(run: Run, spec: FieldSpec, by_field: dict[str, list[Result]]) -> Result:
    """Computed on each reading, and only from values that stand."""
    first, operator, second = values.terms_of(spec.formula)
    inputs = [*by_field[first], *by_field[second]]
    absent = Result(spec.name, localized(spec.label), RunStatus.NO_EVIDENCE, "not_found", derived=True)
    if any(each.status not in (RunStatus.RELEASED, RunStatus.NO_EVIDENCE) for each in inputs):
        return replace(absent, status=RunStatus(run.status), outcome="unsure")
    known = [each.parsed for each in inputs if each.parsed]
    if len(known) != len(inputs) or len(known) != 2 or not (result := values.compute(known[0], operator, known[1])):
        return absent
    citations = tuple({(at.start, at.end): at for each in inputs for at in each.citations}.values())
    found = replace(absent, status=RunStatus.RELEASED, outcome="found", citations=citations)
    return replace(found, value=value_text(result), parsed=result)
