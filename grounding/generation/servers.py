"""Remembering what a probe found, so that not every run has to make one."""

from contextlib import suppress

from django.core.cache import cache
from redis import RedisError

from audit.hashing import sha256_of
from inference.llm import LlmSettings
from inference.llm.server import Server, describe

TRUSTED_SECONDS = 600


def remember(settings: LlmSettings, server: Server) -> None:
    with suppress(RedisError):
        cache.set(_key("recent", settings), server, TRUSTED_SECONDS)
        cache.set(_key("last", settings), server, None)


def forget(settings: LlmSettings) -> None:
    with suppress(RedisError):
        cache.delete(_key("recent", settings))


def recently_probed(settings: LlmSettings) -> Server | None:
    return _recall("recent", settings)


def last_known(settings: LlmSettings) -> Server:
    """Without asking the server."""
    return _recall("last", settings) or describe(settings)


def _recall(age: str, settings: LlmSettings) -> Server | None:
    with suppress(RedisError):
        return cache.get(_key(age, settings))
    return None


def _key(age: str, settings: LlmSettings) -> str:
    return f"llm:{age}:{sha256_of(repr(settings))}"
