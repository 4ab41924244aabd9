import json
from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec
from django.core.management.base import BaseCommand, CommandError

from ingestion.reading import Reading, UnreadableFileError, read_file_limited
from ingestion.reading.archives import unpack_path


class Command(BaseCommand):
    help = "Show what HCP sees in a file, or in each file of a ZIP or folder. Needs no server."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="a document, a ZIP or a folder")
        parser.add_argument("--json", action="store_true", help="print one JSON object a file, one a line")

    def handle(self, *args: Any, **options: Any) -> None:
        path: Path = options["file"]
        failures = []
        for name, result in _results(path):
            if isinstance(result, UnreadableFileError):
                failures.append(f"{name}: {result.message.zh} {result.message.en}")
            if options["json"]:
                self.stdout.write(json.dumps({"file": name, **_as_json(result)}, ensure_ascii=False))
            elif isinstance(result, Reading):
                self.stdout.write("\n".join(_as_lines(name, result)))
        if failures:
            raise CommandError("\n".join(failures), returncode=2)


def _results(path: Path) -> Iterator[tuple[str, Reading | UnreadableFileError]]:
    for name, content in unpack_path(path):
        try:
            yield name, read_file_limited(content, name) if isinstance(content, bytes) else content
        except UnreadableFileError as error:
            yield name, error


def _as_json(result: Reading | UnreadableFileError) -> dict[str, Any]:
    if isinstance(result, UnreadableFileError):
        return {"error": {"code": result.code, "message": msgspec.to_builtins(result.message)}}
    fields = ("title", "format", "text", "warnings", "chunks", "pages", "marks", "definitions")
    return {field: msgspec.to_builtins(getattr(result, field)) for field in fields}


def _as_lines(name: str, reading: Reading) -> Iterator[str]:
    articles = len({chunk.provision for chunk in reading.chunks if chunk.article})
    pages = f", pages: {len(reading.pages)}" if reading.pages else ""
    yield f"{name} ({reading.format}{pages}, articles: {articles}, chunks: {len(reading.chunks)})"
    for warning in reading.warnings:
        yield f"! {warning.message.zh} {warning.message.en}"
    for chunk in reading.chunks:
        page = f" p.{chunk.page}" if chunk.page else ""
        yield f"\n[{chunk.start}, {chunk.end}){page} {chunk.kind} {' > '.join(chunk.path)}".rstrip()
        yield reading.text[chunk.start : chunk.end]
    yield ""
