"""Reads a file of cases: one JSON object a line, with `sources` or `files`, `answer`, and perhaps `question`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import msgspec

from grounding.verifier.governing.corpus import MemoryCorpus
from grounding.verifier.governing.source import Source
from grounding.verifier.submission import Field, Submission, SuppliedCitation
from ingestion.reading import Reading, UnreadableFileError, read_file, read_file_limited
from ingestion.reading.archives import unpack_path

_PLAIN_TEXT = (".txt", ".md")


class CaseError(ValueError):
    pass


@dataclass(frozen=True, slots=True)
class Case:
    id: str | int
    submission: Submission
    label: str | None
    kind: str | None
    group: str | int | None

    @property
    def texts(self) -> tuple[str, ...]:
        return tuple(source.reading.text for source in self.submission.corpus.sources)


class _Line(msgspec.Struct):
    answer: str
    sources: tuple[str, ...] | None = None
    files: tuple[str, ...] | None = None
    id: str | int | None = None
    question: str | None = None
    label: str | None = None
    kind: str | None = None
    group: str | int | None = None
    citations: list[SuppliedCitation] = []
    fields: list[Field] = []


def read_cases(path: Path) -> list[Case]:
    try:
        lines = Path(path).read_text(encoding="utf-8-sig").split("\n")
    except (OSError, UnicodeDecodeError) as error:
        raise CaseError(f"{path} cannot be read as UTF-8 text: {error}") from error
    corpora = Corpora(Path(path).parent)
    cases = []
    for number, text in enumerate(lines, start=1):
        try:
            cases += [_case(msgspec.json.decode(text, type=_Line), number, corpora)] if text.strip() else []
        except (msgspec.DecodeError, RecursionError, CaseError) as error:
            raise CaseError(f"{path}, line {number}: {error}") from error
    if not cases:
        raise CaseError(f"{path} holds no cases.")
    return cases


def _case(line: _Line, number: int, corpora: "Corpora") -> Case:
    if (line.sources is None) == (line.files is None):
        raise CaseError("give either `sources` or `files`.")
    corpus = corpora.of_files(line.files) if line.files else corpora.of_texts(line.sources or ())
    submission = Submission(line.answer, line.question, corpus, line.citations, line.fields)
    return Case(number if line.id is None else line.id, submission, line.label, line.kind, line.group)


class Corpora:
    """Builds corpora that share what they can. A source's key is its place in its corpus."""

    def __init__(self, folder: Path) -> None:
        self.of_texts = cache(self._of_texts)
        self.of_files = cache(self._of_files)
        self._folder = folder
        self._from_text = cache(Source.from_text)
        self._readings = cache(lambda path: list(_read(path)))

    def _of_texts(self, texts: Sequence[str]) -> MemoryCorpus:
        return MemoryCorpus(self._from_text(str(place), text) for place, text in enumerate(texts))

    def _of_files(self, paths: Sequence[str | Path]) -> MemoryCorpus:
        files = (file for path in paths for file in self._readings(self._folder / path))
        return MemoryCorpus(Source(str(place), *file) for place, file in enumerate(files))


def _read(path: Path) -> Iterator[tuple[str, Reading]]:
    for name, content in unpack_path(path):
        try:
            if isinstance(content, UnreadableFileError):
                raise content
            # Plain text needs no child process, which would cost a hundred times the reading.
            yield name, (read_file if name.endswith(_PLAIN_TEXT) else read_file_limited)(content, name)
        except UnreadableFileError as error:
            raise CaseError(f"{name}: {error.message.zh} {error.message.en}") from error
