import json
from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError
from tqdm import tqdm

from grounding.evaluation.outcomes import Outcome
from grounding.evaluation.report import as_text, summarise
from grounding.management.commands import evaluate
from grounding.policies import current_policy, load_policy
from grounding.verifier import PRESETS, Policy
from grounding.verifier.scoring import ModelUnavailableError
from review.incidents.regression_set import BAD_INPUT, Judged, project_named, regression_set


class Command(evaluate.Command):
    """Grounding's command, with what only review knows: a project's decisions."""

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.set_defaults(preset=None)
        decisions = parser.add_argument_group("replaying a project's decisions instead, under its policy")
        decisions.add_argument("--project", metavar="SLUG", help="exit 1 if a wrong answer that was held now passes")

    def handle(self, *args: Any, **options: Any) -> str:
        if not options["project"]:
            return super().handle(*args, **options | {"preset": options["preset"] or "default"})
        if options["path"] or options["snapshot"]:
            raise CommandError("--project takes no file and no snapshot.", returncode=BAD_INPUT)
        project = project_named(options["project"])
        cases = regression_set(project)
        if not cases:
            raise CommandError(f"{project.slug} has no decisions to replay yet.", returncode=BAD_INPUT)
        policy = PRESETS[options["preset"]] if options["preset"] else load_policy(current_policy(project).pk)
        try:
            outcomes = [_outcome(case, policy) for case in tqdm(cases, "Replaying", unit="case", delay=2)]
        except ModelUnavailableError as error:
            raise CommandError(str(error), returncode=BAD_INPUT) from error
        regressed = [case.id for case, now in zip(cases, outcomes, strict=True) if case.must_be_held and not now.held]
        summary = summarise(outcomes) | {"regressed": regressed}
        report = json.dumps(summary, ensure_ascii=False, indent=2) if options["json"] else as_text(summary)
        if regressed:
            self.stdout.write(report)
            raise CommandError(f"Wrong answers that were once held now pass: {', '.join(regressed)}", returncode=1)
        return report


def _outcome(case: Judged, policy: Policy) -> Outcome:
    verdict = case.replay(policy)
    rules = frozenset(finding.rule for finding in verdict.findings)
    return Outcome(case.id, case.is_right, case.kind, not verdict.passed, verdict.confidence, rules)
