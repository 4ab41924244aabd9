import json
from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from tqdm import tqdm

from grounding.evaluation.cases import CaseError, Corpora, read_cases
from grounding.management.display import as_lines, as_record
from grounding.proving.standalone import verify_with_llm
from grounding.verifier import PRESETS, Submission, Verdict
from grounding.verifier.provers.builtin.scoring import ModelUnavailableError

HELD, BAD_INPUT = 1, 2
BATCH = 64


class Command(BaseCommand):
    help = "Check an answer against files, or each case of a JSONL file. Needs no server."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("cases", nargs="?", type=Path, help="JSONL with id, sources or files, answer and question")
        parser.add_argument("--source", type=Path, action="append", help="a document, ZIP or folder; may be repeated")
        parser.add_argument("--answer", help="the answer to check against the sources")
        parser.add_argument("--question", help="the question that it answers")
        parser.add_argument("--policy", choices=sorted(PRESETS), default="default")
        parser.add_argument("--language", choices=("zh", "en"), help="of the findings; by default the answer's")

    def handle(self, *args: Any, **options: Any) -> None:
        single = [options["source"], (options["answer"] or "").strip()]
        if any([*single, options["question"]]) if options["cases"] else not all(single):
            raise CommandError("Give either CASES.jsonl, or --source FILE and --answer TEXT.", returncode=BAD_INPUT)
        try:
            verdicts = list(self._cases(options)) if options["cases"] else [self._single(options)]
        except (CaseError, ModelUnavailableError) as error:
            raise CommandError(str(error), returncode=BAD_INPUT) from error
        if not all(verdict.passed for verdict in verdicts):
            raise SystemExit(HELD)

    def _single(self, options: dict[str, Any]) -> Verdict:
        corpus = Corpora(Path()).of_files(tuple(options["source"]))
        submission = Submission(options["answer"], options["question"], corpus)
        [verdict] = verify_with_llm([submission], PRESETS[options["policy"]])
        self.stdout.write("\n".join(as_lines(options["answer"], verdict, corpus, options["language"])))
        return verdict

    def _cases(self, options: dict[str, Any]) -> Iterator[Verdict]:
        cases = read_cases(options["cases"])
        with tqdm(total=len(cases), unit="case", delay=2, leave=False) as progress:
            for start in range(0, len(cases), BATCH):
                batch = cases[start : start + BATCH]
                verdicts = verify_with_llm([case.submission for case in batch], PRESETS[options["policy"]])
                for case, verdict in zip(batch, verdicts, strict=True):
                    record = {"id": case.id, **as_record(case.submission.answer, verdict, options["language"])}
                    self.stdout.write(json.dumps(record, ensure_ascii=False))
                    yield verdict
                progress.update(len(batch))
