import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from tqdm import tqdm

from grounding.evaluation.cases import Case, CaseError, read_cases
from grounding.evaluation.measuring import LABELS, measure
from grounding.evaluation.report import as_text, summarise
from grounding.verifier import PRESETS
from grounding.verifier.provers.builtin.scoring import ModelUnavailableError

BAD_INPUT = 2


class Command(BaseCommand):
    help = "Scores the verifier on labelled cases. It prints what was caught and wrongly held, beside three baselines."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", nargs="?", type=Path, metavar="CASES.jsonl", help="one labelled case a line")
        parser.add_argument("--preset", choices=list(PRESETS), help="the policy to verify with")
        parser.add_argument(
            "--no-baselines", action="store_true", help="skip the baselines, which take most of the time"
        )
        parser.add_argument("--json", action="store_true", help="print the report as JSON")
        generator = parser.add_argument_group("scoring the generator instead, against a sealed snapshot")
        generator.add_argument("--snapshot", metavar="ID")
        generator.add_argument("--template", metavar="NAME", help="score extraction with this template")
        generator.add_argument("--candidate", metavar="KEY=VALUE", action="append", default=[], help="a setting to try")
        decisions = parser.add_argument_group("replaying a project's decisions instead, under its policy")
        decisions.add_argument("--project", metavar="SLUG", help="exit 1 if a wrong answer that was held now passes")

    def handle(self, *args: Any, **options: Any) -> str:
        if options["project"]:
            return self._replay_decisions(options)
        if not options["path"]:
            raise CommandError("Name a file of labelled cases.", returncode=BAD_INPUT)
        return _score_generator(options) if options["snapshot"] else _score_verifier(options)

    def _replay_decisions(self, options: dict[str, Any]) -> str:
        from review.incidents.evaluation import replay_decisions
        from review.incidents.regression_set import project_named

        if options["path"] or options["snapshot"]:
            raise CommandError("--project takes no file and no snapshot.", returncode=BAD_INPUT)
        summary = replay_decisions(project_named(options["project"]), options["preset"])
        report = _report(summary, as_json=options["json"])
        if regressed := summary["regressed"]:
            self.stdout.write(report)
            raise CommandError(f"Wrong answers that were once held now pass: {', '.join(regressed)}", returncode=1)
        return report


def _score_generator(options: dict[str, Any]) -> str:
    from grounding.generation import evaluation

    arguments = (options[name] for name in ("path", "snapshot", "template", "candidate"))
    return str(evaluation.command(*arguments, as_json=options["json"]))


def _score_verifier(options: dict[str, Any]) -> str:
    if options["template"] or options["candidate"]:
        raise CommandError("--template and --candidate need --snapshot.", returncode=BAD_INPUT)
    try:
        cases = _labelled_cases(options["path"])
        outcomes = measure(cases, PRESETS[options["preset"] or "default"], baselines=not options["no_baselines"])
        summary = summarise(list(tqdm(outcomes, "Evaluating", len(cases), unit="case", smoothing=0, delay=2)))
    except (CaseError, ModelUnavailableError) as error:
        raise CommandError(str(error), returncode=BAD_INPUT) from error
    return _report(summary, as_json=options["json"])


def _report(summary: dict[str, Any], *, as_json: bool) -> str:
    return json.dumps(summary, ensure_ascii=False, indent=2) if as_json else as_text(summary)


def _labelled_cases(path: Path) -> list[Case]:
    cases = read_cases(path)
    for case in cases:
        if case.label not in LABELS:
            raise CaseError(f'{path}, case {case.id}: `label` must be "supported" or "unsupported".')
    return cases
