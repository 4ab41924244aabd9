"""Servers agree on the OpenAI protocol only in part. A request starts from what its server is known to take, and
gives up each option that the server then refuses by name."""

import json
import re
from dataclasses import dataclass
from typing import Any

from inference.llm.server import Server
from inference.llm.settings import LlmSettings

# How each kind of server is told whether to think. One of no known kind may be vLLM or Ollama behind a proxy.
_THINKING_SWITCHES = {
    "vllm": ("chat_template_kwargs",),
    "llamacpp": ("chat_template_kwargs",),
    "ollama": ("reasoning_effort",),
    "openai": ("reasoning_effort",),
    "deepseek": ("thinking",),
    "dashscope": ("enable_thinking",),
}
_GUESSED_SWITCHES = ("chat_template_kwargs", "reasoning_effort")
_OPTIONS = (
    *("chat_template_kwargs", "reasoning_effort", "enable_thinking", "thinking", "cache_salt"),
    *("logprobs", "top_logprobs", "frequency_penalty", "temperature", "seed"),
)
# Quirks other than "this option is refused".
_COMPLETION_TOKENS, _NEVER_THINKING = "max_completion_tokens", "never_thinking"
_SCHEMA_IN_WORDS = "Reply with one JSON object that fits this schema: {schema}"


@dataclass(frozen=True)
class Prompt:
    system: str
    user: str
    schema: str  # as text, because the order of its keys steers generation

    @property
    def messages(self) -> list[dict[str, str]]:
        return [
            {"role": role, "content": text} for role, text in (("system", self.system), ("user", self.user)) if text
        ]


def request_body(prompt: Prompt, seed: int, settings: LlmSettings, server: Server, cache_salt: str) -> dict[str, Any]:
    # One request a sample, each with its seed: Ollama ignores `n`, and vLLM refuses it at temperature 0.
    options = {
        "temperature": settings.temperature,
        "frequency_penalty": settings.frequency_penalty or None,
        "seed": seed,
        "cache_salt": cache_salt if server.kind == "vllm" and cache_salt else None,
        **({"logprobs": True, "top_logprobs": 1} if settings.logprobs and "logprobs" not in server.quirks else {}),
        **_thinking(settings.thinking, server),
    }
    is_renamed = server.kind == "openai" or _COMPLETION_TOKENS in server.quirks
    return {
        "model": server.model,
        **_conversation(prompt, server),
        _COMPLETION_TOKENS if is_renamed else "max_tokens": server.output_tokens,
        **{name: value for name, value in options.items() if value is not None and name not in server.quirks},
    }


def quirks_shown(refusal: str, body: dict[str, Any]) -> frozenset[str]:
    """What a server's refusal of this request says about it. Empty if no other request would fare better."""
    words = set(re.findall(r"\w+", refusal))
    if "enable_thinking" in words and body.get("enable_thinking") is not False and "chat_template_kwargs" not in words:
        return frozenset({_NEVER_THINKING})
    if _COMPLETION_TOKENS in words and "max_tokens" in body:
        return frozenset({_COMPLETION_TOKENS})
    if named := words.intersection(_OPTIONS, body):
        return frozenset(named)
    if words & {"response_format", "json_schema"} and "response_format" in body:
        return frozenset({body["response_format"]["type"]})
    return frozenset(body.keys() & _GUESSED_SWITCHES if words.isdisjoint({"model", "key"}) else ())


def _thinking(thinks: bool, server: Server) -> dict[str, Any]:
    ways = {
        "chat_template_kwargs": {"enable_thinking": thinks},
        "reasoning_effort": None if thinks else "none",
        "thinking": {"type": "enabled" if thinks else "disabled"},
        "enable_thinking": thinks,
    }
    if _NEVER_THINKING in server.quirks:
        return {"enable_thinking": False}
    return {name: ways[name] for name in _THINKING_SWITCHES.get(server.kind, _GUESSED_SWITCHES)}


def _conversation(prompt: Prompt, server: Server) -> dict[str, Any]:
    if not prompt.schema:
        return {"messages": prompt.messages}
    if server.takes_schemas:
        schema = {"name": "reply", "schema": json.loads(prompt.schema), "strict": True}
        return {"messages": prompt.messages, "response_format": {"type": "json_schema", "json_schema": schema}}
    # Last, so that requests still share their prefix.
    told = Prompt(prompt.system, f"{prompt.user}\n\n{_SCHEMA_IN_WORDS.format(schema=prompt.schema)}", prompt.schema)
    json_mode = {} if "json_object" in server.quirks else {"response_format": {"type": "json_object"}}
    return {"messages": told.messages, **json_mode}
