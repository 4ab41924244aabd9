"""The one request about an answer. It depends on the documents, the question and the answer, and on nothing else."""

import hashlib
import json
import re
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib.resources import files
from itertools import groupby
from typing import Any, get_args

from grounding.verifier.answer.claims import Span
from grounding.verifier.answer.reasoning import releasable_text
from grounding.verifier.governing.sentences import Sentence
from grounding.verifier.governing.source import Source
from grounding.verifier.governing.text import GoverningText
from grounding.verifier.language.wordlists import pattern
from grounding.verifier.provers.llm.lines import choose_lines, written
from grounding.verifier.submission import Submission
from grounding.verifier.thresholds import EARLIER_TURNS, MOST_SHOWN_TOKENS
from grounding.verifier.verdict import Basis
from inference.llm.client import Prompt
from inference.llm.protocol import estimate_tokens

_WORDS = tomllib.loads((files(__package__) / "prompt.toml").read_text(encoding="utf-8"))
_END = pattern("sentence_end")
_HEADING_TOKENS = 200


def _object(**properties: Any) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


_TEXT = {"type": "string"}
_TEXTS = {"type": "array", "items": _TEXT}
# The evidence comes before the opinion, so that a model that does not think aloud has still looked first.
_SENTENCE = _object(
    id=_TEXT,
    lines=_TEXTS,
    steps=_TEXTS,
    searched=_TEXTS,
    basis={"type": "string", "enum": list(get_args(Basis))},
    problem=_TEXT,
    rewording=_TEXT,
)
_SCHEMA = json.dumps(_object(sentences={"type": "array", "items": _SENTENCE}, problem=_TEXT, overlooked=_TEXTS))

PROMPT_VERSION = hashlib.sha256(json.dumps([_WORDS, _SCHEMA]).encode()).hexdigest()[:12]


@dataclass(frozen=True)
class Request:
    prompt: Prompt
    lines: dict[str, Sentence]  # by id
    sentences: dict[str, Span]  # of the answer, by id
    read_whole: list[Source]

    @property
    def tokens(self) -> int:
        return estimate_tokens(self.prompt.system + self.prompt.user)


def build_request(submission: Submission, governing: GoverningText, pointed: Sequence[Sentence], room: int) -> Request:
    """`room` is how many tokens the prompt may have."""
    answer, earlier = submission.answer, submission.earlier[-EARLIER_TURNS:]
    sentences = {f"S{number}": span for number, span in enumerate(_sentences(answer), start=1)}
    texts = {name: _one_line(answer[slice(*span)]) for name, span in sentences.items()}
    asked = [
        *([_WORDS["earlier"], *(f"> {_one_line(turn)}" for turn in earlier)] if earlier else []),
        *([_WORDS["question"], f"> {_one_line(submission.question)}"] if submission.question else []),
        _WORDS["answer"],
        *(f"{name} {text}" for name, text in texts.items()),
    ]
    room -= estimate_tokens(_WORDS["system"] + _SCHEMA + "\n".join(asked)) + _HEADING_TOKENS
    shown = choose_lines(governing, list(texts.values()), pointed, min(room, MOST_SHOWN_TOKENS))
    lines = {f"L{number}": line for number, line in enumerate(shown.lines, start=1)}
    user = "\n".join([*_documents(lines, shown.whole), *asked])
    return Request(Prompt(_WORDS["system"].strip(), user, _SCHEMA), lines, sentences, shown.whole)


def _documents(lines: dict[str, Sentence], whole: list[Source]) -> Iterator[str]:
    for number, (source, own) in enumerate(groupby(lines.items(), lambda item: item[1].source), start=1):
        heading = _WORDS["document" if source in whole else "extracts"]
        yield heading.format(number=number, title=_one_line(source.reading.title or source.name))
        yield from (f"{name} {written(line)}" for name, line in own)


def _sentences(answer: str) -> list[Span]:
    """They cover the answer whole, so the model also sees what the built-in prover took for advice or markup."""
    start = len(answer) - len(releasable_text(answer))
    ends = {match.end() for found in (_END, re.compile("\n")) for match in found.finditer(answer, start)}
    spans: list[Span] = []
    for end in sorted({*ends, len(answer)}):
        if any(map(str.isalpha, answer[start:end])) or re.search(r"\d\d", answer[start:end]):
            spans.append((start, end))
            start = end
        # Closing marks and a table's rule go with what comes before them, and a list's number with what follows.
        elif spans and answer[end - 1] == "\n":
            spans[-1], start = (spans[-1][0], end), end
    return [*spans[:-1], (spans[-1][0] if spans else start, len(answer))]


def _one_line(text: str) -> str:
    return " ".join(text.split())
