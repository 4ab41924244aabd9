"""The model that an installation has named as its prover."""

import hashlib
import os
from contextlib import aclosing
from dataclasses import dataclass, field, replace
from urllib.parse import urlsplit

from grounding.verifier.provers.llm.request import PROMPT_VERSION
from inference.llm import LlmSettings
from inference.llm.client import Client, Counts, Prompt, waited_for
from inference.llm.protocol import Reply
from inference.llm.server import Server

_PREFIX = "HCP_PROVER_"
# A proof should not vary from try to try, and a held answer should not wait through many retries.
_DEFAULTS = {"temperature": "0", "max_tokens": "8192", "retries": "1", "logprobs": "false"}
# These describe a server, so they carry over from the generator's settings if the server is the same.
_OF_THE_SERVER = ("context", "timeout", "thinking", "concurrency")
_JUDGE = {"url": "HCP_JUDGE_URL", "model": "HCP_JUDGE_MODEL", "key": "HCP_JUDGE_API_KEY"}

# So that a server has to refuse an option only once.
_quirks: dict[str, frozenset[str]] = {}


def prover_settings() -> LlmSettings | None:
    """None if there is no prover. Raises ModelUnavailableError if a setting is wrong."""
    generator = LlmSettings.given("HCP_LLM_")
    own = _judge_settings() | LlmSettings.given(_PREFIX)
    url, generator_url = own.get("url") or generator.get("url", ""), generator.get("url", "")
    if url.lower() in ("", "off"):
        return None
    # One host's key is never sent to another.
    is_same_host = urlsplit(url).hostname == urlsplit(generator_url or url).hostname
    inherited = ("model", *(["key"] if is_same_host else []), *(_OF_THE_SERVER if url == generator_url else ()))
    shared = {name: generator[name] for name in inherited if name in generator}
    return LlmSettings.from_texts(_DEFAULTS | shared | own | {"url": url}, _PREFIX)


def reviews_all() -> bool:
    """Whether answers that the built-in prover has passed also wait for the LLM, as they did for the judge."""
    chosen = os.environ.get(f"{_PREFIX}REVIEWS_ALL", "").strip().lower()
    return chosen in ("true", "1", "yes", "on") if chosen else bool(_judge_settings())


def _judge_settings() -> dict[str, str]:
    return {name: text for name, variable in _JUDGE.items() if (text := os.environ.get(variable, "").strip())}


@dataclass
class LlmProver:
    settings: LlmSettings
    server: Server
    may_release: bool = False  # until it has passed the exam, it can only add holds
    cache_salt: str = ""
    counts: Counts = field(default_factory=Counts)

    @classmethod
    def connect(cls, settings: LlmSettings) -> "LlmProver":
        """Raises LlmError if the server cannot say which model it has."""

        async def identify() -> Server:
            async with aclosing(Client(settings, Counts())) as client:
                return await client.identify()

        prover = cls(settings, waited_for(identify()))
        prover.server = replace(prover.server, quirks=_quirks.get(prover.identity, frozenset()))
        return prover

    @property
    def identity(self) -> str:
        """What an admission is for. Two servers may give different models one name."""
        parts = (self.settings.base_url, self.server.model, PROMPT_VERSION, self.settings.thinking)
        return hashlib.sha256(repr(parts).encode()).hexdigest()[:24]

    @property
    def room(self) -> int:
        return self.server.context - self.server.output_tokens

    def ask(self, prompt: Prompt) -> Reply:
        """Slow. Raises LlmError."""
        return waited_for(self._ask(prompt))

    def counting_afresh(self) -> "LlmProver":
        return replace(self, counts=Counts())

    async def _ask(self, prompt: Prompt) -> Reply:
        async with aclosing(Client(self.settings, self.counts, cache_salt=self.cache_salt)) as client:
            client.server = self.server
            reply = await client.complete(prompt, seed=1)
            self.server, _quirks[self.identity] = client.server, client.server.quirks
            return reply
