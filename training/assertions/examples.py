"""The labelled texts: this folder's lists, and the sentences of the cases."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import Path

from grounding.verifier.language.wordlists import phrases
from training.casebook import CASES_FOLDER, is_held_out, load_cases

_ANSWER = re.compile(r"^\* \w+ \|[^|]*\| (.+)$", re.MULTILINE)
_ADVICE = re.compile(r"⟪([^⟫]*)⟫")
_EDIT = re.compile(r"⟦([^→⟧]*)→([^⟧]*)⟧")
_SENTENCE_END = re.compile(r"(?<=[。！？；])|(?<=[.?!]) (?=[A-Z])|\\n")
_SHORTEST_SENTENCE = 4
_LONGEST_HEADING = 12


@dataclass(frozen=True, slots=True)
class Example:
    text: str
    asserts: bool
    group: str  # examples of one group are held out together

    @property
    def is_held_out(self) -> bool:
        return bool(self.group) and is_held_out(self.group)


def sentences(cases: Path = CASES_FOLDER) -> list[Example]:
    return [
        *_listed("advice", asserts=False),
        *_listed("statements", asserts=True),
        *_from_answers(cases),
        *_from_statements(cases),
    ]


def headings(cases: Path = CASES_FOLDER) -> list[Example]:
    """A short assertion without its full stop is what an asserting heading looks like."""
    short = [
        Example(each.text.rstrip("。.；"), asserts=True, group=each.group)
        for each in sentences(cases)
        if each.asserts and len(each.text.split() if each.text.isascii() else each.text) <= _LONGEST_HEADING
    ]
    return [*_listed("topics", asserts=False), *_listed("asserting_headings", asserts=True), *short, *_composed()]


def _composed() -> Iterator[Example]:
    """They share their parts, so none is held out."""
    parts = tomllib.loads(Path(__file__).with_name("heading_parts.toml").read_text(encoding="utf-8"))
    for language in parts.values():
        for subject, kind in product(phrases(language["subjects"]), ("topics", "asserting")):
            yield from (Example(frame.format(subject), kind == "asserting", "") for frame in phrases(language[kind]))


def _listed(name: str, *, asserts: bool) -> list[Example]:
    lines = Path(__file__).with_name(f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return [Example(line, asserts, line) for line in lines if line and not line.startswith("#")]


def _from_answers(cases: Path) -> Iterator[Example]:
    for path in sorted(cases.glob("*.txt")):
        for block in path.read_text(encoding="utf-8").split("=== ")[1:]:
            document = block.partition("\n")[0]
            for answer in _ANSWER.findall(block):
                yield from (Example(text, asserts=False, group=document) for text in _ADVICE.findall(answer))
                yield from (Example(text, asserts=True, group=document) for text in _assertions(answer))


def _from_statements(cases: Path) -> Iterator[Example]:
    """Without them, a word that only advice had used, such as 对账单, would pass for a sign of advice."""
    statements = (case for case in load_cases(cases) if not case.is_whole and case.supported)
    return (
        Example(text, asserts=True, group=case.document) for case in statements for text in _assertions(case.answer)[:1]
    )


def _assertions(answer: str) -> list[str]:
    """Those of the right answer and of its wrong twin."""
    versions = (_EDIT.sub(side, _ADVICE.sub("", answer)).replace("**", "") for side in (r"\1", r"\2"))
    found = (sentence.strip("-| ") for version in versions for sentence in _SENTENCE_END.split(version))
    return [each for each in dict.fromkeys(found) if len(each) >= _SHORTEST_SENTENCE and each[-1] in "。.；"]
