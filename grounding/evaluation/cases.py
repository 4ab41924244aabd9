"""Reads a file of cases: one JSON object a line, with `sources`, `answer` and perhaps `question` and `label`."""

from dataclasses import dataclass
from pathlib import Path

import msgspec

from grounding.verifier.governing.corpus import MemoryCorpus
from grounding.verifier.governing.source import Source
from grounding.verifier.submission import Field, Submission, SuppliedCitation


class CaseError(ValueError):
    pass


@dataclass(frozen=True, slots=True)
class Case:
    id: str | int
    submission: Submission
    label: str | None
    kind: str | None
    group: str | int | None
    texts: tuple[str, ...]


class _Line(msgspec.Struct):
    sources: list[str]
    answer: str
    id: str | int | None = None
    question: str | None = None
    label: str | None = None
    kind: str | None = None
    group: str | int | None = None
    citations: list[SuppliedCitation] = []
    fields: list[Field] = []


def read_cases(path: Path) -> list[Case]:
    """A source's key is its place in the case's `sources`. Cases that share a source share its index."""
    try:
        lines = Path(path).read_text(encoding="utf-8-sig").split("\n")
    except (OSError, UnicodeDecodeError) as error:
        raise CaseError(f"{path} cannot be read as UTF-8 text: {error}") from error
    known: dict[tuple[int, str], Source] = {}
    cases = []
    for number, text in enumerate(lines, start=1):
        if not text.strip():
            continue
        try:
            line = msgspec.json.decode(text, type=_Line)
        except (msgspec.DecodeError, RecursionError) as error:
            raise CaseError(f"{path}, line {number}: {error}") from error
        for key in enumerate(line.sources):
            known[key] = known.get(key) or Source.from_text(str(key[0]), key[1])
        corpus = MemoryCorpus(known[key] for key in enumerate(line.sources))
        submission = Submission(line.answer, line.question, corpus, line.citations, line.fields)
        name = number if line.id is None else line.id
        cases.append(Case(name, submission, line.label, line.kind, line.group, tuple(line.sources)))
    if not cases:
        raise CaseError(f"{path} holds no cases.")
    return cases
