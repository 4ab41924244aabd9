"""A run as a chat completion, whole or streamed."""

import time
from collections.abc import Iterator
from typing import Any, NamedTuple

from django.utils import translation
from rest_framework.renderers import JSONRenderer

from core.api.problems import problem_of
from core.errors import RefusedError
from core.outages import pausing_on_outage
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
_OPENING = {"role": "assistant", "content": ""}
_DONE = b"data: [DONE]\n\n"


class Head(NamedTuple):
    """What a completion and each of its chunks begin with."""

    id: str
    created: int
    model: str


def _head_of(run: Run) -> Head:
    return Head(f"{ID_PREFIX}{run.pk}", int(run.created_at.timestamp()), run.snapshot_id)


def completion_of(run: Run) -> dict[str, Any]:
    """As the run now stands, in its question's language: chat apps send no Accept-Language."""
    with translation.override("zh-hans" if language_of(run.question) == "zh" else "en"):
        [reply] = run_replies([load_run(run.project, run.pk)])
        if reply["status"] == RunStatus.FAILED:
            raise _failure(reply)
        return _completion(_head_of(run), message_of(reply), reply)


def completion_within(run: Run, seconds: float) -> dict[str, Any]:
    for _ in _waits(run, seconds):
        pass
    return completion_of(run)


def fixed_completion(snapshot_id: str, content: str) -> dict[str, Any]:
    """HCP's own words, which have no run behind them."""
    return _completion(Head(f"{ID_PREFIX}none", int(time.time()), snapshot_id), content, None)


def events_of(run: Run, *, with_usage: bool) -> Iterator[bytes]:
    """Nothing is said before the verdict. Until then, empty chunks keep the connection open."""
    yield _chunk(_head_of(run), _OPENING)
    try:
        for _ in _waits(run, LONGEST_STREAM_SECONDS):
            # Not an SSE comment, which clients that time the gaps between chunks never see.
            yield _chunk(_head_of(run), {"content": ""})
        completion = completion_of(run)
    except Exception as error:
        # The status line has gone, so the protocol sends an error as an event.
        yield _event(error_body(problem_of(error)))
        yield _DONE
    else:
        yield from _said(completion, with_usage=with_usage)


def fixed_events(completion: dict[str, Any], *, with_usage: bool) -> Iterator[bytes]:
    yield _chunk(_head_in(completion), _OPENING)
    yield from _said(completion, with_usage=with_usage)


def _head_in(completion: dict[str, Any]) -> Head:
    return Head(*(completion[name] for name in Head._fields))


def _completion(head: Head, content: str, reply: dict[str, Any] | None) -> dict[str, Any]:
    message = {"role": "assistant", "content": content, "refusal": None}
    choice = {"index": 0, "message": message, "logprobs": None, "finish_reason": "stop"}
    usage = _usage(reply["generation"]["counts"] if reply else {})
    return head._asdict() | {"object": "chat.completion", "choices": [choice], "usage": usage, "hcp": reply}


def _said(completion: dict[str, Any], *, with_usage: bool) -> Iterator[bytes]:
    head = _head_in(completion)
    for line in completion["choices"][0]["message"]["content"].splitlines(keepends=True):
        yield _chunk(head, {"content": line})
    yield _chunk(head, {}, "stop", hcp=completion["hcp"])
    if with_usage:
        yield _chunk(head, {}, choices=[], usage=completion["usage"])
    yield _DONE


def _waits(run: Run, seconds: float) -> Iterator[None]:
    """Yields now and then until the verdict. The run outlives a restart of the database, so its chat should too."""
    deadline = time.monotonic() + seconds
    while not run.is_finished and (left := deadline - time.monotonic()) > 0:
        with pausing_on_outage():
            run.sleep_until_finished(min(left, KEEP_ALIVE_SECONDS))
            run.refresh_from_db(fields=["status"])
        yield


def _failure(reply: dict[str, Any]) -> RefusedError:
    code = reply["error"]["code"]
    status = FAILURE_STATUSES.get(code, 502 if code.startswith("llm_") else 500)
    return RefusedError(code, f"{reply['error']['message']} ({reply['id']})", status)


def _usage(counts: dict[str, int]) -> dict[str, int]:
    usage = {name: counts.get(name, 0) for name in ("prompt_tokens", "completion_tokens")}
    return usage | {"total_tokens": sum(usage.values())}


def _chunk(head: Head, delta: dict[str, str], finish_reason: str | None = None, **more: Any) -> bytes:
    choice = {"index": 0, "delta": delta, "finish_reason": finish_reason}
    return _event(head._asdict() | {"object": "chat.completion.chunk", "choices": [choice]} | more)


def _event(data: dict[str, Any]) -> bytes:
    return b"data: " + JSONRenderer().render(data) + b"\n\n"
