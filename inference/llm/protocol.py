"""The parts of the protocol's replies that HCP reads."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import msgspec

# Why a reply cannot be used as it is. A smaller request may fare better.
Fault = Literal["truncated", "malformed", "overflow"]

_OVERFLOW = re.compile(r"maximum context length|exceed_context_size|context_length_exceeded|maximum model length")
# llama.cpp answers 500 when it cannot parse what its own model wrote.
_UNPARSED = re.compile(r"Failed to parse input|does not match the expected")


class _Token(msgspec.Struct):
    token: str = ""
    logprob: float | None = None
    bytes: list[int] | None = None


class _Logprobs(msgspec.Struct):
    content: list[_Token] | None = None


class _Message(msgspec.Struct):
    content: str | None = None
    reasoning: str | None = None
    reasoning_content: str | None = None


class _Choice(msgspec.Struct):
    message: _Message
    finish_reason: str | None = None
    logprobs: _Logprobs | None = None


class _Details(msgspec.Struct):
    reasoning_tokens: int | None = None
    cached_tokens: int | None = None


class _Usage(msgspec.Struct):
    prompt_tokens: int = 0
    completion_tokens: int = 0
    prompt_tokens_details: _Details | None = None
    completion_tokens_details: _Details | None = None


class _Completion(msgspec.Struct):
    choices: list[_Choice]
    usage: _Usage | None = None


@dataclass(frozen=True)
class Reply:
    content: str = ""
    fault: Fault | None = None
    reasoning: str = ""
    prompt_tokens: int = 0
    cached_tokens: int = 0
    completion_tokens: int = 0
    reasoning_tokens: int | None = None
    tokens: tuple[tuple[int, float], ...] = ()  # each one's length in bytes, and its log-probability

    def confidence(self, spans: Sequence[tuple[int, int]]) -> float | None:
        """The geometric mean probability of the tokens that wrote these spans of the content's bytes."""
        # Counted from the end, because thinking may come first.
        position = len(self.content.encode()) - sum(length for length, _ in self.tokens)
        inside = []
        for length, logprob in self.tokens:
            if any(position < end and position + length > start for start, end in spans):
                inside.append(min(logprob, 0))
            position += length
        return round(math.exp(sum(inside) / len(inside)), 4) if inside else None


def read_reply(body: bytes) -> Reply:
    try:
        completion = msgspec.json.decode(body, type=_Completion)
        choice = completion.choices[0]
    except (msgspec.DecodeError, UnicodeError, RecursionError, IndexError):
        return Reply(body.decode(errors="replace"), "malformed")
    usage = completion.usage or _Usage()
    tokens = (choice.logprobs and choice.logprobs.content) or []
    faults: dict[str | None, Fault | None] = {"stop": None, "length": "truncated"}
    return Reply(
        content=choice.message.content or "",
        fault=faults.get(choice.finish_reason, "malformed"),
        reasoning=choice.message.reasoning or choice.message.reasoning_content or "",
        prompt_tokens=usage.prompt_tokens,
        cached_tokens=(usage.prompt_tokens_details or _Details()).cached_tokens or 0,
        completion_tokens=usage.completion_tokens,
        reasoning_tokens=(usage.completion_tokens_details or _Details()).reasoning_tokens,
        tokens=tuple((len(t.bytes or t.token.encode()), t.logprob) for t in tokens if t.logprob is not None),
    )


def fault_of_error(status: int, body: str) -> Fault | None:
    """Some errors are about one request, and not about the server."""
    if status == 413 or (status in (400, 500) and _OVERFLOW.search(body)):
        return "overflow"
    return "malformed" if status == 500 and _UNPARSED.search(body) else None


def estimate_tokens(text: str) -> int:
    """About right for Qwen's tokenizer, erring high: a token for each Chinese character or three Latin ones."""
    return len(text.encode(errors="replace")) // 3 + 1
