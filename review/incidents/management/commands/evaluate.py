import json
from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError

from grounding.management.commands import evaluate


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
            raise CommandError("--project takes no file and no snapshot.", returncode=evaluate.BAD_INPUT)
        from grounding.evaluation.report import as_text
        from review.incidents.evaluation import replay_decisions
        from review.incidents.regression_set import project_named

        summary = replay_decisions(project_named(options["project"]), options["preset"])
        report = json.dumps(summary, ensure_ascii=False, indent=2) if options["json"] else as_text(summary)
        if regressed := summary["regressed"]:
            self.stdout.write(report)
            raise CommandError(f"Wrong answers that were once held now pass: {', '.join(regressed)}", returncode=1)
        return report
