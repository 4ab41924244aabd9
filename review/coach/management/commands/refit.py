from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError
from django.urls import reverse
from tabulate import tabulate

from core.errors import RefusedError


class Command(BaseCommand):
    help = "Refits the verifier's scoring on a project's decisions. The result is offered only if it wins on others."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--project", required=True, metavar="SLUG")

    def handle(self, *args: Any, **options: Any) -> str:
        from review.coach.refitting import refit
        from review.incidents.regression_set import BAD_INPUT, project_named

        project = project_named(options["project"])
        try:
            trial, offer = refit(project)
        except RefusedError as error:
            raise CommandError(str(error), returncode=BAD_INPUT) from error
        rows = [
            [f"Right answers held, of {trial.right}", trial.held_before, trial.held_after],
            [f"Wrong answers passed, of {trial.wrong}", trial.escaped_before, trial.escaped_after],
        ]
        page = settings.HCP_URL + reverse("coach-training", args=[project.slug])
        return "\n\n".join(
            [
                f"Fitted on {trial.fitted_on} answers, and tried on {trial.right + trial.wrong} others.",
                tabulate(rows, ["", "Now", "Refitted"]),
                f"The refit wins. An admin can adopt it at {page}"
                if offer
                else f"Nothing is offered: {trial.objection}.",
            ]
        )
