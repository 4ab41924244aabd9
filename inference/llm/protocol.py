"""The parts of the protocol's replies that HCP reads."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Literal

import msgspec

# Why a reply cannot be used as it is. A smaller request may fare better.
Fault = Literal["truncated", "malformed", "overflow"]

_OVERFLOW = re.compile(
    r"maximum context length|exceed_context_size|context_length_exceeded|maximum model length|Range of input length"
)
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
    tokens: tuple[tuple[int, int, float], ...] = ()  # each one's span of the content's bytes, and its log-probability

    def confidence(self, spans: Sequence[tuple[int, int]]) -> float | None:
        """The geometric mean probability of the tokens that wrote these spans of the content's bytes."""
        inside = [
            min(logprob, 0)
            for first, last, logprob in self.tokens
            if any(first < end and last > start for start, end in spans)
        ]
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
        tokens=_placed(tokens, choice.message.content or ""),
    )


def _placed(tokens: list[_Token], content: str) -> tuple[tuple[int, int, float], ...]:
    """Thinking may come before the content's tokens, and a stop token after. Tokens that lack it tell nothing."""
    written = [bytes(byte % 256 for byte in token.bytes) if token.bytes else token.token.encode() for token in tokens]
    if (start := b"".join(written).rfind(content.encode())) < 0:
        return ()
    spans = pairwise(accumulate(map(len, written), initial=-start))
    return tuple((*span, token.logprob) for span, token in zip(spans, tokens, strict=True) if token.logprob is not None)


def fault_of_error(status: int, body: str) -> Fault | None:
    """Some errors are about one request, and not about the server."""
    if status == 413 or (status in (400, 500) and _OVERFLOW.search(body)):
        return "overflow"
    return "malformed" if status == 500 and _UNPARSED.search(body) else None


def estimate_tokens(text: str) -> int:
    """About right for Qwen's tokenizer, erring high: a token for each Chinese character or three Latin ones."""
    return len(text.encode(errors="replace")) // 3 + 1
