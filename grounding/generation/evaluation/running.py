"""Putting the cases through generation and verification. No run is stored, and no task is opened."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from uuid import UUID

import msgspec
from django.core.management.base import CommandError
from tqdm import tqdm

from core.errors import RefusedError
from grounding.generation.drafting.drafter import Drafted
from grounding.generation.drafting.template import FieldSpec, Template
from grounding.generation.evaluation.marking import Mark, Reference, matches
from grounding.generation.evaluation.report import as_text, summarise
from grounding.generation.library import load_template
from grounding.generation.results import field_of
from grounding.generation.work import Writing
from grounding.models import Run
from grounding.policies import current_policy, load_policy
from grounding.runs import generator_findings
from grounding.runs.verdicts import first_verdict
from grounding.verifier.provers.builtin.scoring import ModelUnavailableError
from grounding.verifier.verdict import Verdict
from inference.llm import LlmSettings
from ingestion.documents.standing import refusing_damage
from ingestion.models import Snapshot

BAD_INPUT = 2
SECOND_SEED = 1001
ABSENCES = (generator_findings.NO_EVIDENCE, generator_findings.NOT_FOUND)


class Case(msgspec.Struct):
    reference: Reference | dict[str, Reference]
    id: str | int = ""
    question: str = ""
    document: str = ""  # a name or an id


@dataclass(frozen=True)
class Setup:
    settings: LlmSettings
    template: Template | None


class _BadInputError(CommandError):
    def __init__(self, message: str) -> None:
        super().__init__(message, returncode=BAD_INPUT)


def command(path: Path, snapshot_id: str, template: str | None, changes: Sequence[str], *, as_json: bool) -> str:
    try:
        snapshot = Snapshot.objects.filter(pk=snapshot_id).first()
        if snapshot is None:
            raise _BadInputError(f"There is no snapshot {snapshot_id}.")
        baseline = _setup(snapshot, template, [])
        candidate = _setup(snapshot, template, changes) if changes else None
        cases = _read(path, snapshot, [baseline, candidate or baseline])
        with refusing_damage():
            passes = [_pass(snapshot, cases, baseline, seed, "Baseline") for seed in (1, SECOND_SEED)]
            tried = _pass(snapshot, cases, candidate, 1, "Candidate") if candidate else None
    except (RefusedError, ModelUnavailableError) as error:
        raise _BadInputError(str(error)) from None
    summary = summarise(passes[0], passes[1], tried)
    return json.dumps(summary, ensure_ascii=False, indent=2) if as_json else as_text(summary)


def _setup(snapshot: Snapshot, template: str | None, changes: Sequence[str]) -> Setup:
    changed = {key: value for key, _, value in (change.partition("=") for change in changes)}
    known = [each.name for each in fields(LlmSettings)] + (["template"] if template else [])
    if not all(key in known and value for key, value in changed.items()):
        raise _BadInputError(f"--candidate takes KEY=VALUE, with one of these keys: {', '.join(known)}.")
    name, _, number = changed.pop("template", template or "").partition("@")
    if number and not number.isdecimal():
        raise _BadInputError("Name a template's version as NAME@NUMBER.")
    version = load_template(snapshot.project, name, int(number or 0)) if template else None
    return Setup(LlmSettings.from_environment(**changed), version.detail if version else None)


def _read(path: Path, snapshot: Snapshot, setups: list[Setup]) -> list[tuple[Case, list[UUID]]]:
    try:
        lines = path.read_text(encoding="utf-8-sig").split("\n")
    except (OSError, UnicodeError) as error:
        raise _BadInputError(f"{path} cannot be read: {error}") from None
    documents = list(snapshot.pins.values_list("document", "document__name"))
    cases = []
    for number, line in enumerate(lines, start=1):
        try:
            if line.strip():
                case = msgspec.json.decode(line, type=Case)
                case.id = case.id or number
                scope = [pk for pk, name in documents if case.document in (name, str(pk))]
                for setup in setups:
                    _check(case, scope, setup.template)
                cases.append((case, scope))
        except (msgspec.DecodeError, RecursionError, ValueError) as error:
            raise _BadInputError(f"{path}, line {number}: {error}") from None
    if not cases:
        raise _BadInputError(f"{path} holds no cases.")
    return cases


def _check(case: Case, scope: list[UUID], template: Template | None) -> None:
    if (case.document or template) and len(scope) != 1:
        raise ValueError("`document` must be the name or id of one document in the snapshot")
    if not template:
        if not case.question.strip() or isinstance(case.reference, dict):
            raise ValueError("a case needs a `question` and its `reference`; to score fields, pass --template")
        return
    names = [spec.name for spec in template.asked]
    if not isinstance(case.reference, dict) or not case.reference or set(case.reference) - set(names):
        raise ValueError(f"`reference` must be an object with some of these fields: {', '.join(names)}")


def _pass(snapshot: Snapshot, cases: list[tuple[Case, list[UUID]]], setup: Setup, seed: int, title: str) -> list[Mark]:
    policy = current_policy(snapshot.project)
    marks: list[Mark] = []
    for case, scope in tqdm(cases, title, unit="case", delay=2):
        question = "" if setup.template else case.question
        run = Run(project=snapshot.project, snapshot=snapshot, policy=policy, question=question, scope=scope)
        writing = Writing(run, setup.template, setup.settings, seed)
        drafted = writing.write()
        if not isinstance(drafted, Drafted):
            raise _BadInputError(f"Case {case.id}: {drafted[1].en}")
        run.draft, run.quoted = drafted.draft.to_json(), writing.drafter is None
        run.remarks = msgspec.to_builtins(writing.remarks(drafted))
        marks += _marks(case, setup.template, drafted, first_verdict(run, drafted.draft, load_policy(policy.pk)))
    return marks


def _marks(case: Case, template: Template | None, drafted: Drafted, verdict: Verdict) -> Iterator[Mark]:
    """Finding nothing stands if that is all that a reviewer would be asked to confirm."""
    doubted = {field_of(each.field or "") for each in verdict.findings if each.rule not in ABSENCES or each.end}
    if not isinstance(case.reference, dict):
        outputs = [drafted.draft.answer] if drafted.draft.answer else []
        yield Mark(str(case.id), matches(outputs, case.reference), not doubted)
        return
    for spec in template.asked if template else ():
        if spec.name in case.reference:
            is_right = _is_right(spec, drafted, case.reference[spec.name])
            yield Mark(f"{case.id}.{spec.name}", is_right, not doubted & {spec.name, ""})


def _is_right(spec: FieldSpec, drafted: Drafted, reference: Reference) -> bool:
    given = {name: value for name, value in drafted.draft.values.items() if value and field_of(name) == spec.name}
    says_no = any(name in drafted.denials for name in given)
    if reference == "says_no" or says_no:
        return reference == "says_no" and says_no
    if spec.kind == "check" and reference in ("met", "not_met"):
        verdict = spec.met if reference == "met" else spec.not_met
        return given.get(spec.name) in (verdict.zh, verdict.en)
    return matches(list(given.values()), reference)
