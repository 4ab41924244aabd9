"""HTTP with a deadline and bounded retries."""

import asyncio
import random
import ssl
from functools import cache
from typing import Any

import httpx

from inference.llm.errors import LlmError
from inference.llm.protocol import fault_of_error
from inference.llm.settings import LlmSettings

FIRST_PAUSE_SECONDS = 0.5
LONGEST_PAUSE_SECONDS = 30
LARGEST_REPLY_BYTES = 32 * 2**20
BUSY = (429, 503)


class Transport:
    def __init__(self, settings: LlmSettings) -> None:
        self.settings = settings
        self.retries = 0
        # Documents go to the server that was named and to no other, so neither proxies nor redirects are followed.
        self.http = httpx.AsyncClient(
            headers={"Authorization": f"Bearer {settings.key}"} if settings.key else {},
            timeout=None,
            verify=_trusted_roots(),
            limits=httpx.Limits(max_connections=None),
            trust_env=False,
        )

    async def once(self, url: str, body: dict[str, Any] | None = None) -> tuple[httpx.Response, bytes]:
        # One deadline for the whole exchange: a time-out for each read would let a dripping server go on for ever.
        async with (
            asyncio.timeout(self.settings.timeout),
            self.http.stream("POST" if body else "GET", url, json=body) as response,
        ):
            content = bytearray()
            async for piece in response.aiter_bytes():
                content += piece
                if len(content) > LARGEST_REPLY_BYTES:
                    return response, b""
            return response, bytes(content)

    async def send(self, path: str, body: dict[str, Any] | None = None) -> tuple[int, bytes]:
        """The first reply that asking again would not improve on."""
        tries = 0
        while True:
            tries += 1
            pause = FIRST_PAUSE_SECONDS * 2 ** (tries - 1) * random.uniform(0.75, 1.25)
            try:
                response, content = await self.once(f"{self.settings.base_url}/{path}", body)
            except TimeoutError:
                failure = LlmError("llm_timeout", tries=tries, seconds=self.settings.timeout)
            except (httpx.HTTPError, httpx.InvalidURL) as error:
                failure = LlmError("llm_unreachable", repr(error), tries=tries)
            else:
                status = response.status_code
                said = "" if response.is_success else content[:2000].decode(errors="replace")
                # OpenAI also says 403 to a request for log-probabilities that a model does not give.
                if status in (401, 403) and "logprobs" not in said:
                    raise LlmError("llm_unauthorized", status=status)
                if (status < 500 and status not in (408, *BUSY)) or fault_of_error(status, said):
                    return status, content
                failure = LlmError(
                    "llm_overloaded" if status in BUSY else "llm_error", said, status=status, tries=tries
                )
                if (asked := response.headers.get("Retry-After", "")).isdecimal():
                    pause = max(pause, float(asked))
            if tries > self.settings.retries:
                raise failure
            self.retries += 1
            await asyncio.sleep(min(pause, LONGEST_PAUSE_SECONDS))


@cache
def _trusted_roots() -> ssl.SSLContext:
    return ssl.create_default_context()
