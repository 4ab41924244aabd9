"""What is known of the server at the other end."""

from dataclasses import dataclass
from urllib.parse import urlsplit

import msgspec

from inference.llm.errors import LlmError
from inference.llm.settings import LlmSettings

# Ollama's default. It does not say what it uses, and cuts longer prompts without a word.
UNKNOWN_CONTEXT = 4096
# Hosted services do not say either, but they refuse a prompt that is too long.
HOSTED_CONTEXT = 32_768
_HOSTED = {
    "openai.com": "openai",
    "openai.azure.com": "openai",
    "deepseek.com": "deepseek",
    "aliyuncs.com": "dashscope",
}
_OWNERS = {"library": "ollama", "openai-internal": "openai"}
# OpenAI and DashScope both give this owner.
_SOME_HOSTED_SERVICE = "system"


class _Meta(msgspec.Struct):
    n_ctx: int | None = None


class _Model(msgspec.Struct):
    id: str
    owned_by: str = ""
    max_model_len: int | None = None
    meta: _Meta | None = None


class _Models(msgspec.Struct):
    data: list[_Model]


@dataclass(frozen=True)
class Server:
    model: str
    kind: str  # vllm, llamacpp, ollama, openai, deepseek, dashscope, or whatever else the server calls itself
    context: int
    output_tokens: int
    # xgrammar, vLLM's usual backend, ends a length-bounded string at its first quotation mark.
    bounds_strings: bool
    enforces_schemas: bool | None = None  # None until it has been probed
    quirks: frozenset[str] = frozenset()  # what its refusals have shown

    @property
    def takes_schemas(self) -> bool:
        return self.kind != "deepseek" and "json_schema" not in self.quirks


def describe(settings: LlmSettings, listing: bytes = b"") -> Server:
    """The server as its list of models shows it or, with no list, as the settings alone do."""
    try:
        models = msgspec.json.decode(listing, type=_Models).data
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        models = []
    if listing and not settings.model and len(models) != 1:
        raise LlmError("llm_model_unknown")
    named = [model for model in models if model.id == settings.model or len(models) == 1]
    model = named[0] if named else _Model(settings.model)
    kind = _kind(settings, model.owned_by)
    usual = HOSTED_CONTEXT if kind in (*_HOSTED.values(), _SOME_HOSTED_SERVICE) else UNKNOWN_CONTEXT
    context = settings.context or model.max_model_len or (model.meta and model.meta.n_ctx) or usual
    return Server(
        model=settings.model or model.id,
        kind=kind,
        context=context,
        output_tokens=min(settings.max_tokens, context // (2 if settings.thinking else 4)),
        bounds_strings=settings.max_length or kind == "llamacpp",
    )


def _kind(settings: LlmSettings, owner: str) -> str:
    host = urlsplit(settings.url).hostname or ""
    hosted = [kind for domain, kind in _HOSTED.items() if host.endswith(f".{domain}")]
    return hosted[0] if hosted and owner in ("", _SOME_HOSTED_SERVICE) else _OWNERS.get(owner, owner)
