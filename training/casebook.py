"""Reads the project's own model-labelled cases. Run as a module, it prints them as JSON lines.

A file holds documents. Each is `=== name`, the source, `---`, then one case a line:
`+ kind | question | right answer` or `- kind | question | answer with the ⟦wrong words⟧ marked`.
"""

import json
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

CASES_FOLDER = Path(__file__).with_name("cases")
HELD_OUT_ONE_IN = 5

_CASE_LINE = re.compile(r"([+-]) (\w+) \|([^|]*)\| (.+)")
_MARKED = re.compile(r"⟦([^⟦⟧]*)⟧")

Span = tuple[int, int]


@dataclass(frozen=True, slots=True)
class WrittenCase:
    id: str
    document: str
    source: str
    question: str
    answer: str
    supported: bool
    kind: str
    wrong: tuple[Span, ...] = ()


def is_held_out(document: str) -> bool:
    """Whether a document is kept from the adapter. Going by name, adding documents moves no others."""
    return zlib.crc32(document.encode()) % HELD_OUT_ONE_IN == 0


def load_cases(folder: Path = CASES_FOLDER) -> list[WrittenCase]:
    return [case for path in sorted(folder.glob("*.txt")) for case in _read_file(path)]


def _read_file(path: Path) -> Iterator[WrittenCase]:
    for block in re.split(r"^=== ", path.read_text(encoding="utf-8"), flags=re.MULTILINE)[1:]:
        head, _, lines = block.rpartition("\n---\n")
        document, _, source = head.partition("\n")
        for number, line in enumerate(filter(str.strip, lines.splitlines()), 1):
            match = _CASE_LINE.fullmatch(line.strip())
            if not match or not source:
                raise ValueError(f"{path.name}: not a case of a document: {line}")
            sign, kind, question, marked = match.groups()
            answer, wrong = unmark(marked.replace("\\n", "\n"))
            yield WrittenCase(
                f"{document}-{number}", document, source, question.strip(), answer, sign == "+", kind, wrong
            )


def unmark(marked: str) -> tuple[str, tuple[Span, ...]]:
    """The answer without its ⟦marks⟧, and where the marked words stand in it."""
    spans = tuple(
        (match.start() - 2 * earlier, match.end() - 2 * (earlier + 1))
        for earlier, match in enumerate(_MARKED.finditer(marked))
    )
    return _MARKED.sub(r"\1", marked), spans


def as_json_line(case: WrittenCase) -> str:
    record = {
        "id": case.id,
        "group": case.document,
        "sources": [case.source],
        "question": case.question or None,
        "answer": case.answer,
        "label": "supported" if case.supported else "unsupported",
        "kind": case.kind,
        "wrong": " … ".join(case.answer[start:end] for start, end in case.wrong) or None,
    }
    return json.dumps(record, ensure_ascii=False)


if __name__ == "__main__":
    print(*map(as_json_line, load_cases()), sep="\n")
