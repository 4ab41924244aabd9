"""Each loopback server here refuses what the real one is reported to refuse, in its words."""

import json
from contextlib import aclosing

import pytest

from inference.llm import LlmError, LlmSettings
from inference.llm.client import Client, Counts, Prompt, waited_for
from inference.llm.server import describe
from tests.support.llm import KEY, Completion, LoopbackLlm, error

PROMPT = Prompt("Reply in JSON.", "租金是多少？", json.dumps({"type": "object", "properties": {"rent": {}}}))
CONTENT = '{"rent": "九百元"}'
STANDARD = {"model", "messages", "response_format", "temperature", "frequency_penalty", "seed", "logprobs"}
STANDARD |= {"top_logprobs", "max_tokens", "max_completion_tokens"}


def anything(body):
    return None


def openai(body):
    unknown = sorted(body.keys() - STANDARD)
    return unknown and error(400, f"Unrecognized request argument supplied: {unknown[0]}")


def openai_reasoning(body):
    if "max_tokens" in body:
        return error(400, "Unsupported parameter: 'max_tokens' is not supported. Use 'max_completion_tokens' instead.")
    if "temperature" in body:
        return error(400, "Unsupported value: 'temperature' does not support 0.1 with this model.")
    if "logprobs" in body:
        return error(403, "You are not allowed to request logprobs from this model")
    if body.get("reasoning_effort") == "none":
        return error(400, "Unsupported value: 'reasoning_effort' does not support 'none' with this model.")
    return openai(body)


def json_mode(body):
    is_asked = "json" in json.dumps(body["messages"]).lower()
    return not is_asked and error(400, "'messages' must contain the word 'json' in some form, to use 'response_format'")


def deepseek(body):
    if body["response_format"]["type"] == "json_schema":
        return error(400, "This response_format type is unavailable now")
    return json_mode(body)


def dashscope(body):
    if body.get("enable_thinking") is not False:
        return error(400, "parameter.enable_thinking must be set to false for non-streaming calls")
    return json_mode(body)


def terse_proxy(body):
    return body.keys() - STANDARD and error(422, "Extra inputs are not permitted")


def converse(server, times=1, **settings):
    async def talk():
        async with aclosing(Client(LlmSettings(server.url, key=KEY, **settings), Counts())) as client:
            await client.probe()
            server.hits = 0
            return [await client.complete(PROMPT, 1) for _ in range(times)], client.server

    return waited_for(talk())


@pytest.fixture
def server():
    with LoopbackLlm() as server:
        server.reply = lambda ask: Completion(CONTENT, doubted="九百元")
        yield server


@pytest.mark.parametrize("thinking", [False, True])
@pytest.mark.parametrize(
    ("owner", "refuses"),
    [
        ("vllm", anything),
        ("llamacpp", anything),
        ("library", anything),
        ("openai", openai),
        ("system", openai),
        ("system", openai_reasoning),
        ("deepseek", deepseek),
        ("", deepseek),
        ("system", dashscope),
        ("", terse_proxy),
    ],
)
def test_each_server_answers_and_refuses_nothing_twice(server, owner, refuses, thinking):
    server.kind, server.refuses = owner, refuses
    replies, known = converse(server, times=2, thinking=thinking)
    assert [(reply.content, reply.fault) for reply in replies] == [(CONTENT, None)] * 2
    assert server.hits == 2
    assert known.enforces_schemas is (refuses is not deepseek)


@pytest.mark.parametrize(
    ("owner", "switch"),
    [
        ("vllm", {"chat_template_kwargs": {"enable_thinking": False}}),
        ("library", {"reasoning_effort": "none"}),
        ("deepseek", {"thinking": {"type": "disabled"}}),
    ],
)
def test_thinking_is_turned_off_in_the_servers_own_way(server, owner, switch):
    server.kind = owner
    converse(server)
    assert {name: value for name, value in server.asks[0].body.items() if name not in STANDARD} == switch


@pytest.mark.parametrize(
    ("url", "kind", "context"),
    [
        ("https://api.openai.com/v1", "openai", 32_768),
        ("https://dashscope.aliyuncs.com/compatible-mode/v1", "dashscope", 32_768),
        ("http://ollama:11434", "", 4096),
    ],
)
def test_a_hosted_service_is_known_by_its_address(url, kind, context):
    described = describe(LlmSettings(url, "some-model"))
    assert (described.kind, described.context) == (kind, context)


def test_a_refusal_that_no_option_explains_is_an_error(server):
    server.refuses = lambda body: error(400, "The model `other` does not exist")
    with pytest.raises(LlmError, match="refused"):
        converse(server)


def test_a_stop_token_does_not_shift_the_log_probabilities(server):
    (reply,), _ = converse(server)
    start = CONTENT.encode().index("九".encode())
    assert reply.confidence([(start, start + len("九百元".encode()))]) == pytest.approx(0.0498)


def test_the_same_input_makes_the_same_requests(server):
    bodies = []
    server.refuses = bodies.append
    converse(server)
    converse(server)
    assert bodies[:2] == bodies[2:]
