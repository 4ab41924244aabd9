"""A conversation with the server, which counts what really happens in it."""

import asyncio
import contextlib
import json
from collections.abc import Coroutine
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import httpx
import msgspec

from inference.llm.dialects import Prompt, quirks_shown, request_body
from inference.llm.errors import LlmError
from inference.llm.protocol import Reply, estimate_tokens, fault_of_error, read_reply
from inference.llm.server import Server, describe
from inference.llm.settings import LlmSettings
from inference.llm.transport import Transport

__all__ = ["Client", "Counts", "Prompt", "waited_for"]

Result = TypeVar("Result")

# DashScope refuses a JSON format unless the messages have the word.
PROBE = "Say hello, in JSON."
PROBE_WORD = "7c41e9"
OPTION_REFUSED = (400, 403, 422)
# A server that cuts prompts to fit reports far fewer tokens than any tokenizer would give.
CUT_SHARE = 0.4
SMALLEST_CUT_PROMPT = 1000


def waited_for(work: Coroutine[Any, Any, Result]) -> Result:
    """On a thread of its own, since the caller's may be running an event loop already."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, work).result()


@dataclass
class Counts:
    samples: int = 0
    windows: int = 0
    requests: int = 0
    prompt_tokens: int = 0
    cached_tokens: int = 0
    completion_tokens: int = 0
    reasoning_tokens: int = 0
    retries: int = 0
    truncations: int = 0
    malformed: int = 0
    overflows: int = 0
    quotes_dropped: int = 0


class Client:
    def __init__(self, settings: LlmSettings, counts: Counts, *, cache_salt: str = "") -> None:
        if not settings.is_set:
            raise LlmError("llm_not_set")
        self.settings, self.counts, self.cache_salt = settings, counts, cache_salt
        self.server = describe(settings)
        self.reasoning_is_estimated = False
        self._transport = Transport(settings)
        # First come, first served, so requests that share a prefix reach the server together.
        self._turns = asyncio.Semaphore(settings.concurrency)

    async def aclose(self) -> None:
        self.counts.retries += self._transport.retries
        await self._transport.http.aclose()

    async def identify(self) -> Server:
        """Ask which model the server has."""
        _, listing = await self._transport.send("models")
        self.server = describe(self.settings, listing)
        return self.server

    async def probe(self) -> Server:
        """See, too, whether it holds the model to a schema that the model never saw."""
        await self.identify()
        word = {"type": "string", "enum": [PROBE_WORD]}
        schema = {"type": "object", "properties": {"probe": word}, "required": ["probe"]}
        reply = await self._complete(Prompt("", PROBE, json.dumps(schema | {"additionalProperties": False})), 0)
        try:
            enforced = msgspec.json.decode(reply.content) == {"probe": PROBE_WORD}
        except (msgspec.DecodeError, RecursionError):
            enforced = False
        self.server = replace(self.server, enforces_schemas=enforced and self.server.takes_schemas)
        return self.server

    async def complete(self, prompt: Prompt, seed: int) -> Reply:
        async with self._turns:
            self.counts.requests += 1
            reply = await self._complete(prompt, seed)
            reasoning_tokens = reply.reasoning_tokens or await self._count_tokens(reply.reasoning)
        if SMALLEST_CUT_PROMPT <= reply.prompt_tokens < CUT_SHARE * estimate_tokens(prompt.system + prompt.user):
            reply = replace(reply, fault="overflow")
        self.counts.prompt_tokens += reply.prompt_tokens
        self.counts.cached_tokens += reply.cached_tokens
        self.counts.completion_tokens += reply.completion_tokens
        self.counts.reasoning_tokens += reasoning_tokens
        return reply

    async def _complete(self, prompt: Prompt, seed: int) -> Reply:
        while True:
            known = self.server.quirks
            request = request_body(prompt, seed, self.settings, self.server, self.cache_salt)
            status, body = await self._transport.send("chat/completions", request)
            if status == 200:
                return read_reply(body)
            said = body[:2000].decode(errors="replace")
            if fault := fault_of_error(status, said):
                return Reply(said, fault)
            if status not in OPTION_REFUSED or not (learnt := quirks_shown(said, request) - known):
                raise LlmError("llm_refused", said, status=status)
            self.server = replace(self.server, quirks=self.server.quirks | learnt)

    async def _count_tokens(self, text: str) -> int:
        if not text:
            return 0
        url = self.settings.base_url.removesuffix("/v1") + "/tokenize"
        with contextlib.suppress(httpx.HTTPError, TimeoutError, ValueError, LookupError, TypeError):
            # vLLM reads `prompt`, and llama.cpp `content`.
            _, body = await self._transport.once(url, {"model": self.server.model, "prompt": text, "content": text})
            return len(json.loads(body)["tokens"])
        self.reasoning_is_estimated = True
        return estimate_tokens(text)
