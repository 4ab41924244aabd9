"""Reads the project's own model-labelled cases. Run as a module, it prints them as JSON lines.

A file holds documents. Each is `=== name`, the source, `---`, then one line for each case or set of cases:

    + kind | question | a right answer
    - kind | question | an answer with the ⟦wrong words⟧ marked
    * kind | question | a right answer, in which each ⟦right words→wrong words⟧ makes a wrong twin. ⟪Mere advice.⟫
"""

import json
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

CASES_FOLDER = Path(__file__).with_name("cases")
HELD_OUT_ONE_IN = 5
TWIN = "twin"

_CASE_LINE = re.compile(r"([+*-]) (\w+) \|([^|]*)\| (.+)")
_MARKED = re.compile(r"⟦([^⟦⟧]*)⟧")
_EDIT = re.compile(r"⟦([^⟦⟧→]*)→([^⟦⟧]*)⟧")
_ADVICE = re.compile("⟪[^⟪⟫]*⟫")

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
    is_whole: bool = False  # a chatbot's whole answer, rather than one statement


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
            for suffix, is_right, version in _versions(sign, marked.replace("\\n", "\n")):
                answer, wrong = unmark(version)
                name, own_kind = f"{document}-{number}{suffix}", TWIN if suffix else kind
                yield WrittenCase(
                    name, document, source, question.strip(), answer, is_right, own_kind, wrong, sign == "*"
                )


def _versions(sign: str, marked: str) -> Iterator[tuple[str, bool, str]]:
    """Each answer that a line stands for: what its id ends in, whether it is right, and its marked text."""
    if sign != "*":
        yield "", sign == "+", marked
        return
    marked = _ADVICE.sub("", marked)
    yield "", True, _EDIT.sub(r"\1", marked)
    for number, edit in enumerate(_EDIT.finditer(marked), 1):
        before, after = (_EDIT.sub(r"\1", part) for part in (marked[: edit.start()], marked[edit.end() :]))
        yield f"-{number}", False, f"{before}⟦{edit[2]}⟧{after}"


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
