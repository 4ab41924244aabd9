"""Assembling a prompt and its schema. What requests share comes first, so that a server can cache it."""

import json
import tomllib
from dataclasses import asdict, dataclass, replace
from importlib.resources import files
from itertools import groupby
from typing import Any

from grounding.generation.drafting.lines import LONGEST_LINE, Line, halves, windows
from grounding.generation.drafting.template import FieldSpec
from inference.llm.client import Prompt
from inference.llm.protocol import estimate_tokens
from inference.llm.server import Server

_WORDING = tomllib.loads((files(__package__) / "prompts.toml").read_text(encoding="utf-8"))
VERSION: int = _WORDING["version"]

FIELDS_A_REQUEST = 8
SUPPORTING_QUOTES = 5
LONGEST_TEXT = 1500
# Models miss more in longer windows, however much their context holds.
LARGEST_WINDOW_TOKENS = 6000
SMALLEST_WINDOW_TOKENS = 200


@dataclass(frozen=True)
class Lesson:
    """A past mistake. It has no line ids, so nothing in it can be quoted."""

    question: str
    evidence: str
    wrong: str
    right: str
    reason: str


@dataclass(frozen=True)
class Brief:
    """All that is asked: a question about the lines, or a template's fields."""

    language: str
    lines: tuple[Line, ...]
    fields: tuple[FieldSpec, ...]
    question: str = ""
    lessons: tuple[Lesson, ...] = ()


@dataclass(frozen=True)
class Piece:
    """As much of a brief as one request carries."""

    window: int
    lines: tuple[Line, ...]
    fields: tuple[FieldSpec, ...]

    def smaller(self, *, lines_first: bool) -> list["Piece"]:
        middle = len(self.fields) // 2
        if len(self.lines) > 1 and (lines_first or not middle):
            return [replace(self, lines=half) for half in halves(self.lines)]
        if middle:
            return [replace(self, fields=self.fields[:middle]), replace(self, fields=self.fields[middle:])]
        return [self]

    def numbered(self) -> dict[str, Line]:
        return {f"L{number}": line for number, line in enumerate(self.lines, start=1)}


def room_for_lines(brief: Brief, server: Server) -> int:
    bare = (assemble(brief, Piece(0, (), group), server) for group in _groups(brief))
    overhead = max(estimate_tokens(prompt.system + prompt.user) for prompt in bare)
    room = int(0.9 * (server.context - server.output_tokens)) - overhead
    return max(SMALLEST_WINDOW_TOKENS, min(room, LARGEST_WINDOW_TOKENS))


def pieces_of(brief: Brief, server: Server) -> list[Piece]:
    cut = windows(brief.lines, room_for_lines(brief, server))
    return [Piece(number, lines, group) for number, lines in enumerate(cut) for group in _groups(brief)]


def _groups(brief: Brief) -> list[tuple[FieldSpec, ...]]:
    return [brief.fields[at : at + FIELDS_A_REQUEST] for at in range(0, len(brief.fields), FIELDS_A_REQUEST)]


def assemble(brief: Brief, piece: Piece, server: Server) -> Prompt:
    words = _WORDING[brief.language]
    parts = [words["material"]]
    for paper, numbered in groupby(piece.numbered().items(), lambda item: item[1].paper):
        parts.append("\n".join([f"# {paper.title}", *(_shown(id, line, words) for id, line in numbered)]))
    if brief.lessons:
        parts.append(words["examples"])
        for lesson in brief.lessons:
            parts.append(words["example"].format(**{name: _flat(text) for name, text in asdict(lesson).items()}))
    if brief.question:
        parts.append(words["question"].format(question=_flat(brief.question)))
    else:
        parts.append("\n".join([words["fields"], *(_instruction(spec, brief.language) for spec in piece.fields)]))
    schema = _object({spec.name: _field_schema(spec, list(piece.numbered()), server) for spec in piece.fields})
    return Prompt(words["system"], "\n\n".join(parts), json.dumps(schema))


def _shown(id: str, line: Line, words: dict[str, Any]) -> str:
    is_amended = line.paper.changes_at(line.start, line.end)
    return f"[{id}] {_flat(line.text)}" + (f"\n{words['amended']}" if is_amended else "")


def _flat(text: str) -> str:
    """On one line, so that no text can pass itself off as another numbered line."""
    return " ".join(text.split())


def _instruction(spec: FieldSpec, language: str) -> str:
    words = _WORDING[language]
    verdicts = {"met": spec.met.in_language(language), "not_met": spec.not_met.in_language(language)}
    return _flat(
        words["field"].format(
            name=spec.name,
            label=spec.label.in_language(language),
            how=words["how"][spec.kind].format(**verdicts),
            most=words["most"].format(most=spec.most) if spec.most > 1 else "",
            guidance=spec.guidance.in_language(language),
        )
    )


def statuses_of(spec: FieldSpec) -> list[str]:
    stated = {"check": ["met", "not_met"], "composed": ["found"]}.get(spec.kind, ["found", "says_no"])
    return [*stated, "not_found", "unsure"]


def most_quotes(spec: FieldSpec) -> int:
    return SUPPORTING_QUOTES if spec.kind in ("composed", "check") else spec.most


def _field_schema(spec: FieldSpec, ids: list[str], server: Server) -> dict[str, Any]:
    def string(longest: int) -> dict[str, Any]:
        return {"type": "string", "maxLength": longest} if server.bounds_strings else {"type": "string"}

    quote = _object({"line": {"type": "string", "enum": ids}, "quote": string(LONGEST_LINE)})
    # Evidence comes before the conclusion, since a model writes in this order.
    return _object(
        {
            "quotes": {"type": "array", "items": quote, "maxItems": most_quotes(spec)},
            **({"text": string(LONGEST_TEXT)} if spec.kind == "composed" else {}),
            "status": {"type": "string", "enum": statuses_of(spec)},
        }
    )


def _object(properties: dict[str, Any]) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}
