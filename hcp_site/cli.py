"""The `hcp` command: Django's command runner under HCP's name."""

import os
import sys

from django.core.management import execute_from_command_line


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "hcp_site.settings"
    execute_from_command_line(["hcp", *sys.argv[1:]])
