from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand


class Command(BaseCommand):
    help = "Prints a project's decisions as training data. The output is JSON Lines, and holds the documents' text."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("layout", choices=["chat", "preference"])
        parser.add_argument("--project", required=True, metavar="SLUG")

    def handle(self, *args: Any, **options: Any) -> str:
        from review.coach.datasets import export_dataset
        from review.incidents.regression_set import project_named

        return export_dataset(project_named(options["project"]), options["layout"], actor=None)
