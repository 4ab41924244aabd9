import tarfile
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser


class Command(BaseCommand):
    help = "Restore a backup into a new HCP_HOME or an empty database."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        from hcp_site.embedded.servers import start_servers
        from hcp_site.embedded.supervisor import Supervisor
        from hcp_site.operations.backups import restore_backup

        if not file.is_file():
            raise CommandError(f"There is no file {file}.")
        try:
            with Supervisor(settings.HCP_HOME) as supervisor:
                start_servers(supervisor)
                restore_backup(settings.HCP_HOME, file)
        except tarfile.TarError:
            raise CommandError(f"{file} is cut short, or is not an HCP backup.") from None
        self.stdout.write("Restored. Check it with `hcp audit`, then start with `hcp up`.")
