"""The `hcp` command: Django's command runner under HCP's name."""

import io
import os
import sys

from django.core.management import ManagementUtility, get_commands, load_command_class
from django.db import OperationalError

# These need no server, and loading every app would take longer than most of their work.
STANDALONE = {"admit": "grounding", "check": "grounding.memos", "read": "ingestion", "verify": "grounding"}
OUR_PACKAGES = ("hcp_site", "compliance", "review", "grounding", "ingestion", "audit", "accounts")


class Runner(ManagementUtility):
    def main_help_text(self, commands_only: bool = False) -> str:
        if commands_only:
            return super().main_help_text(commands_only)
        apps = get_commands()
        ours = [name for name in apps if apps[name].partition(".")[0] in OUR_PACKAGES]
        lines = [f"  {name:<10}{load_command_class(apps[name], name).help.partition('. ')[0]}" for name in sorted(ours)]
        return "\n".join(
            ["Usage: hcp COMMAND [--help]", "", *lines, "", "Django's own commands work too: hcp help --commands"]
        )


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "hcp_site.settings"
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Under cron or in a bare container the locale may have no Chinese.
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    runner = Runner(["hcp", *sys.argv[1:]])
    if app := STANDALONE.get(name := "".join(sys.argv[1:2])):
        load_command_class(app, name).run_from_argv(runner.argv)
        return
    try:
        runner.execute()
    except OperationalError as error:
        from hcp_site.embedded.on_demand import rerun_with_servers

        rerun_with_servers(runner.execute, error)
