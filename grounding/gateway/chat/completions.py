"""A run as a chat completion, whole or streamed."""

import time
from collections.abc import Iterator
from typing import Any

from django.utils import translation
from rest_framework.renderers import JSONRenderer

from core.api.problems import problem_of
from core.errors import RefusedError
from grounding.api.replies import run_replies
from grounding.gateway.chat.errors import error_body
from grounding.gateway.chat.wording import message_of
from grounding.generation.drafting.words import language_of
from grounding.models import Run, RunStatus
from grounding.runs.lifecycle import load_run

ID_PREFIX = "chatcmpl-"
# Well inside the idle limits of proxies and chat apps.
KEEP_ALIVE_SECONDS = 5.0
LONGEST_STREAM_SECONDS = 600
# What the caller can put right. Any other failure is the server's, or its LLM's.
FAILURE_STATUSES = {"llm_overflow": 400, "lopsided_evidence": 409}


def completion_of(run: Run) -> dict[str, Any]:
    """As the run now stands, in its question's language: chat apps send no Accept-Language."""
    with translation.override("zh-hans" if language_of(run.question) == "zh" else "en"):
        [reply] = run_replies([load_run(run.project, run.pk)])
        if reply["status"] == RunStatus.FAILED:
            raise _failure(reply)
        message = {"role": "assistant", "content": message_of(reply), "refusal": None}
    choice = {"index": 0, "message": message, "logprobs": None, "finish_reason": "stop"}
    return _envelope(run, "chat.completion") | {"choices": [choice], "usage": _usage(reply), "hcp": reply}


def events_of(run: Run, *, with_usage: bool) -> Iterator[bytes]:
    """Nothing is said before the verdict. Until then, empty chunks keep the connection open."""
    yield _chunk(run, {"role": "assistant", "content": ""})
    try:
        yield from _waiting(run)
        completion = completion_of(run)
    except Exception as error:
        # The status line has gone, so the protocol sends an error as an event.
        yield _event(error_body(problem_of(error)))
    else:
        for line in completion["choices"][0]["message"]["content"].splitlines(keepends=True):
            yield _chunk(run, {"content": line})
        yield _chunk(run, {}, "stop", hcp=completion["hcp"])
        if with_usage:
            yield _chunk(run, {}, choices=[], usage=completion["usage"])
    yield b"data: [DONE]\n\n"


def _waiting(run: Run) -> Iterator[bytes]:
    deadline = time.monotonic() + LONGEST_STREAM_SECONDS
    while not run.is_finished and time.monotonic() < deadline:
        run.sleep_until_finished(KEEP_ALIVE_SECONDS)
        run.refresh_from_db(fields=["status"])
        # Not an SSE comment, which clients that time the gaps between chunks never see.
        yield _chunk(run, {"content": ""})


def _failure(reply: dict[str, Any]) -> RefusedError:
    code = reply["error"]["code"]
    status = FAILURE_STATUSES.get(code, 502 if code.startswith("llm_") else 500)
    return RefusedError(code, f"{reply['error']['message']} ({reply['id']})", status)


def _usage(reply: dict[str, Any]) -> dict[str, int]:
    usage = {name: reply["generation"]["counts"].get(name, 0) for name in ("prompt_tokens", "completion_tokens")}
    return usage | {"total_tokens": sum(usage.values())}


def _envelope(run: Run, kind: str) -> dict[str, Any]:
    created = int(run.created_at.timestamp())
    return {"id": f"{ID_PREFIX}{run.pk}", "object": kind, "created": created, "model": run.snapshot_id}


def _chunk(run: Run, delta: dict[str, str], finish_reason: str | None = None, **more: Any) -> bytes:
    choice = {"index": 0, "delta": delta, "finish_reason": finish_reason}
    return _event(_envelope(run, "chat.completion.chunk") | {"choices": [choice]} | more)


def _event(data: dict[str, Any]) -> bytes:
    return b"data: " + JSONRenderer().render(data) + b"\n\n"
