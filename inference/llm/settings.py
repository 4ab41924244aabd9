import os
from dataclasses import dataclass, field, fields
from typing import Self

import msgspec

from inference.hub import ModelUnavailableError

BOUNDS = {
    "temperature": (0, 2),
    "frequency_penalty": (-2, 2),
    "samples": (1, 9),
    "max_tokens": (64, 131_072),
    "context": (0, 10_000_000),
    "concurrency": (1, 256),
    "timeout": (0.1, 3600),
    "retries": (0, 10),
}


@dataclass(frozen=True)
class LlmSettings:
    """Each is set by HCP_LLM_ and its name in capitals."""

    url: str = ""
    model: str = ""  # empty: the one that the server lists
    key: str = field(default="", repr=False)
    temperature: float = 0.1
    frequency_penalty: float = (
        0  # a penalty grows with each repeated token, which works against exact quotes and digits
    )
    samples: int = 3
    max_tokens: int = 2048
    context: int = 0  # 0: ask the server
    concurrency: int = 8
    timeout: float = 120
    retries: int = 3
    thinking: bool = False
    max_length: bool = False  # the server's grammar backend handles `maxLength` safely
    logprobs: bool = True

    def __post_init__(self) -> None:
        for name, (least, most) in BOUNDS.items():
            if not least <= getattr(self, name) <= most:
                raise ValueError(f"HCP_LLM_{name.upper()} must be between {least} and {most}")
        if self.url and not self.url.startswith(("http://", "https://")):
            raise ValueError("HCP_LLM_URL must begin with http:// or https://")

    @classmethod
    def from_environment(cls, **overrides: str) -> Self:
        return cls.from_texts(cls.given("HCP_LLM_") | overrides, "HCP_LLM_")

    @classmethod
    def given(cls, prefix: str) -> dict[str, str]:
        """The settings that the environment has under this prefix."""
        texts = {each.name: os.environ.get(prefix + each.name.upper(), "").strip() for each in fields(cls)}
        return {name: text for name, text in texts.items() if text}

    @classmethod
    def from_texts(cls, texts: dict[str, str], prefix: str) -> Self:
        try:
            return msgspec.convert({name: text for name, text in texts.items() if text}, cls, strict=False)
        except msgspec.ValidationError as error:
            raise ModelUnavailableError(f"An {prefix} setting is wrong: {error}".replace("HCP_LLM_", prefix)) from None

    @property
    def is_set(self) -> bool:
        return bool(self.url)

    @property
    def base_url(self) -> str:
        """Servers' own documents give their address both with and without /v1."""
        url = self.url.rstrip("/")
        return url if url.count("/") > 2 else f"{url}/v1"
