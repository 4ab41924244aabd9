import gc
import json
from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import django
import msgspec
from django.core.management.base import BaseCommand, CommandError
from django.core.management.commands import check as system_check
from tqdm import tqdm

from core.bilingual import Bilingual
from grounding.evaluation.cases import CaseError, Corpora
from grounding.memos.checking.checker import check_statement
from grounding.memos.checking.comments import Report
from grounding.memos.checking.statements import Memo, language_of, read_memo
from grounding.memos.word.commenting import commented
from grounding.verifier import PRESETS
from ingestion.reading import UnreadableFileError

COMMENTED, BAD_INPUT = 1, 2
_SUMMARY = Bilingual(
    "批注 {problems} 处，核对无误 {confirmed} 处，未能核验 {unchecked} 处。",
    "Comments: {problems}. Borne out: {confirmed}. Not checked: {unchecked}.",
)


class Command(BaseCommand):
    help = "Check a memo against files, and write comments into it. Needs no server. With no memo: Django's checks."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("memo", nargs="?", type=Path, help="a DOCX, a PDF or a text")
        parser.add_argument(
            "--source", type=Path, nargs="+", action="extend", help="documents, ZIPs or folders; may be repeated"
        )
        parser.add_argument("-o", "--output", type=Path, help="the Word file to write, with comments")
        parser.add_argument("--json", action="store_true", help="print the comments as one JSON object")
        parser.add_argument("--language", choices=("zh", "en"), help="of the comments; by default the memo's")
        parser.set_defaults(databases=None, tags=None, list_tags=False, deploy=False, fail_level="ERROR")

    def run_from_argv(self, argv: list[str]) -> None:
        """Django has a command of this name, and `hcp check --deploy` stays that one."""
        if _is_djangos(argv[2:]):
            django.setup()
            system_check.Command().run_from_argv(argv)
        else:
            super().run_from_argv(argv)

    def handle(self, *args: Any, **options: Any) -> None:
        path, output = options["memo"], options["output"]
        if path is None and not options["source"]:
            return system_check.Command(options.get("stdout"), options.get("stderr")).handle(**options)
        if path is None or not options["source"]:
            raise CommandError("Give the memo first, and then --source FILES.", returncode=BAD_INPUT)
        if output and output.resolve() in (each.resolve() for each in (path, *options["source"])):
            raise CommandError("The output would overwrite a file that was given. Name another.", returncode=BAD_INPUT)
        try:
            report = self._check(path, options)
        except UnreadableFileError as error:
            raise CommandError(f"{path}: {error.message.zh} {error.message.en}", returncode=BAD_INPUT) from error
        except (CaseError, OSError) as error:
            raise CommandError(str(error), returncode=BAD_INPUT) from error
        if report.problems:
            raise SystemExit(COMMENTED)
        return None

    def _check(self, path: Path, options: dict[str, Any]) -> Report:
        gc.set_threshold(100_000)  # a long memo is millions of short-lived objects beside a large, lasting index
        original = path.read_bytes()
        memo, report = Memo(read_memo(original, path.name)), Report()
        corpus = Corpora(Path()).of_files(tuple(options["source"]))
        for statement in tqdm(memo.statements, unit="statement", delay=1, leave=False):
            check_statement(memo, statement, corpus, PRESETS["default"], report)
        language = options["language"] or language_of(memo.reading.text)
        if options["output"]:
            options["output"].write_bytes(commented(original, memo.reading, report.problems, language))
        self.stdout.write(_as_json(report) if options["json"] else "\n".join(_as_lines(report, language)))
        return report


def _is_djangos(arguments: list[str]) -> bool:
    ours = ("--source", "--output", "-o", "--help", "-h")
    return not any(each.startswith(ours) or "." in each or "/" in each for each in arguments)


def _as_json(report: Report) -> str:
    parts = {"comments": report.problems, "unchecked": report.unchecked, "confirmed": report.confirmed}
    return json.dumps(msgspec.to_builtins(parts), ensure_ascii=False)


def _as_lines(report: Report, language: str) -> Iterator[str]:
    for comment in (*report.problems, *report.unchecked):
        yield f"[{comment.start}, {comment.end}) {comment.words}"
        yield from (f"    {line}" for line in comment.text(language).split("\n"))
    counts = {"problems": len(report.problems), "confirmed": report.confirmed, "unchecked": len(report.unchecked)}
    yield _SUMMARY.format(**counts).in_language(language)
