from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from inference import embedding
from inference.hub import ModelUnavailableError
from ingestion.documents.file_store import DamagedError
from ingestion.documents.standing import report_damage
from ingestion.index.indexing import reindex, stale_readings
from ingestion.index.models import IndexedReading
from ingestion.index.postings import merge_segments


class Command(BaseCommand):
    help = "Bring the search index up to date with the embedding model. Sealed content is not touched."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--all", action="store_true", help="also rebuild what is up to date, keeping its vectors")

    def handle(self, *args: Any, **options: Any) -> None:
        if options["all"]:
            IndexedReading.objects.update(version=0)
        readings, damaged = list(stale_readings()), []
        for number, stored in enumerate(readings, 1):
            self.stdout.write(f"{number}/{len(readings)} {stored.document.name}")
            try:
                reindex(stored)
            except ModelUnavailableError as error:
                raise CommandError(str(error)) from error
            except DamagedError:
                report_damage(stored.document)
                damaged.append(stored.document.name)
        merge_segments()
        if damaged:
            raise CommandError(f"These no longer match their hashes, and were skipped: {', '.join(damaged)}")
        self.stdout.write(f"The index is up to date with {embedding.model_name()}.")
