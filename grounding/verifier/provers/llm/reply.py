"""Reads the model's reply. Its ids are looked up, so it can point only at what it was shown."""

import re
from dataclasses import dataclass

import msgspec

from grounding.verifier.answer.claims import Span
from grounding.verifier.checks.proof_types import Proof
from grounding.verifier.governing.sentences import Sentence
from grounding.verifier.governing.source import Source
from grounding.verifier.provers.llm.request import Request
from grounding.verifier.verdict import Basis

_MOST_STEPS = 20
_MOST_LINES = 60
# A server that enforces no schema lets the model think aloud first, or fence its JSON.
_WRAPPING = re.compile(r"\A\s*(?:<think>.*?</think>)?\s*(?:```(?:json)?)?|```\s*\Z", re.DOTALL)


class MalformedReplyError(ValueError):
    pass


class _Entry(msgspec.Struct):
    id: str
    basis: Basis
    problem: str | None
    lines: list[str] = []
    steps: list[str] = []
    searched: list[str] = []
    rewording: str | None = None


class _Reply(msgspec.Struct):
    sentences: list[_Entry]
    problem: str | None
    overlooked: list[str] = []


@dataclass(frozen=True)
class SentenceOpinion:
    span: Span
    proof: Proof  # of the rewording, if there is one
    problem: str
    rewording: str


@dataclass(frozen=True)
class Opinion:
    sentences: list[SentenceOpinion]
    problem: str  # with the answer as a whole
    overlooked: tuple[Sentence, ...]
    read_whole: list[Source]

    @property
    def objects(self) -> bool:
        return bool(self.problem or self.overlooked or any(each.problem for each in self.sentences))


def read_opinion(content: str, request: Request) -> Opinion:
    """Raises MalformedReplyError unless the reply deals with each sentence once."""
    try:
        reply = msgspec.json.decode(_WRAPPING.sub("", content), type=_Reply)
    except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
        raise MalformedReplyError from error
    if sorted(entry.id for entry in reply.sentences) != sorted(request.sentences):
        raise MalformedReplyError
    sentences = sorted((_sentence(entry, request) for entry in reply.sentences), key=lambda each: each.span)
    return Opinion(sentences, _plain(reply.problem), _lines(reply.overlooked, request), request.read_whole)


def _sentence(entry: _Entry, request: Request) -> SentenceOpinion:
    steps, searched = (tuple(map(_plain, texts[:_MOST_STEPS])) for texts in (entry.steps, entry.searched))
    proof = Proof(entry.basis, _lines(entry.lines, request), steps, searched, request.sentences[entry.id][0])
    problem = _plain(entry.problem)
    return SentenceOpinion(request.sentences[entry.id], proof, problem, _plain(entry.rewording) if problem else "")


def _lines(names: list[str], request: Request) -> tuple[Sentence, ...]:
    if not request.lines.keys() >= set(names):
        raise MalformedReplyError
    return tuple(request.lines[name] for name in dict.fromkeys(names))[:_MOST_LINES]


def _plain(text: str | None) -> str:
    """What can be stored and shown on one line."""
    return "".join(filter(str.isprintable, " ".join((text or "").split())))
