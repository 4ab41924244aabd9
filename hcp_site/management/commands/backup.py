from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser


class Command(BaseCommand):
    help = "Write the database, the files and the keys to one file. HCP may be running."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        from hcp_site.operations.backups import write_backup

        if file.exists():
            raise CommandError(f"{file} exists already; choose another name.")
        try:
            write_backup(settings.HCP_HOME, file)
        except OSError as error:
            raise CommandError(f"Could not write {file}: {error.strerror}.") from None
        self.stdout.write(
            f"Wrote {file}. It holds every document and the secret key, so keep it as safe as the server."
        )
