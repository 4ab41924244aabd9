"""Putting a brief to the model: every window, several times, and again in smaller pieces where that fails."""

import asyncio
import re
from dataclasses import dataclass, field, replace

import msgspec

from grounding.generation.drafting.prompts import LONGEST_TEXT, Brief, Piece, assemble, pieces_of, statuses_of
from grounding.generation.drafting.template import FieldSpec
from inference.llm.client import Client, Prompt
from inference.llm.protocol import Reply

# Three halvings take a full request down to single fields.
MOST_SPLITS = 3
# A prompt that does not fit is refused at once, so more halvings cost little.
MOST_OVERFLOWS = 5
# Only values are the model's choice. The grammar forces the rest, however unlikely the model finds it.
_VALUE = re.compile(rb'":\s*"((?:[^"\\]|\\.)*)')


class GivenQuote(msgspec.Struct):
    line: str
    quote: str


class Given(msgspec.Struct):
    """What the model wrote for one field."""

    quotes: list[GivenQuote]
    status: str
    text: str = ""


@dataclass(frozen=True)
class Response:
    sample: int
    piece: Piece
    spec: FieldSpec
    given: Given | None  # None if nothing usable came back
    confidence: float | None = None


@dataclass
class Sampler:
    client: Client
    brief: Brief
    first_seed: int = 1
    responses: list[Response] = field(default_factory=list)
    exchanges: dict[Prompt, list[tuple[int, Reply]]] = field(default_factory=dict)  # sample and reply
    done: int = 0
    total: int = 0

    async def run(self) -> None:
        pieces = pieces_of(self.brief, self.client.server)
        samples = self.client.counts.samples = self.client.settings.samples
        self.client.counts.windows = len({piece.window for piece in pieces})
        self.total = len(pieces) * samples
        waiting = ((piece, sample) for piece in pieces for sample in range(samples))

        async def take_turns() -> None:
            for piece, sample in waiting:
                await self._read(piece, sample)
                self.done += 1

        async with asyncio.TaskGroup() as group:
            for _ in range(self.client.settings.concurrency):
                group.create_task(take_turns())

    async def _read(self, piece: Piece, sample: int, splits: int = 0, overflows: int = 0) -> None:
        counts = self.client.counts
        prompt = assemble(self.brief, piece, self.client.server)
        replies = self.exchanges.setdefault(prompt, [])
        reply = await self.client.complete(prompt, self.first_seed + sample + splits * counts.samples)
        usable = [] if reply.fault else _responses(reply, piece, sample)
        self.responses += usable
        left = tuple(spec for spec in piece.fields if spec not in [response.spec for response in usable])
        fault = reply.fault or ("malformed" if left else None)
        replies.append((sample, replace(reply, fault=fault, tokens=())))
        if not left:
            return
        counts.truncations += fault == "truncated"
        counts.malformed += fault == "malformed"
        counts.overflows += fault == "overflow"
        too_long = fault == "overflow"
        if overflows >= MOST_OVERFLOWS if too_long else splits >= MOST_SPLITS:
            self.responses += [Response(sample, piece, spec, None) for spec in left]
            return
        async with asyncio.TaskGroup() as group:
            for part in replace(piece, fields=left).smaller(lines_first=too_long):
                counts.retries += 1
                group.create_task(self._read(part, sample, splits + (not too_long), overflows + too_long))


def _responses(reply: Reply, piece: Piece, sample: int) -> list[Response]:
    """The fields that came back well formed. The schema is checked again, since a server may ignore it."""
    content = reply.content.encode()
    # A server that ignores the schema lets the model put a code fence around its JSON.
    body = content.strip().removeprefix(b"```json").strip(b"`")
    try:
        members = msgspec.json.decode(body, type=dict[str, msgspec.Raw])
    except (msgspec.DecodeError, RecursionError):
        return []
    responses = []
    for spec in piece.fields:
        written = bytes(members.get(spec.name, b""))
        try:
            given = msgspec.json.decode(written, type=Given)
        except (msgspec.DecodeError, RecursionError):
            continue
        # A text at the limit was stopped there by the grammar.
        if given.status in statuses_of(spec) and len(given.text) < LONGEST_TEXT and "\0" not in given.text:
            start = content.find(written, max(0, content.find(f'"{spec.name}"'.encode())))
            values = [value.span(1) for value in _VALUE.finditer(content, start, start + len(written))]
            responses.append(Response(sample, piece, spec, given, reply.confidence(values)))
    return responses
