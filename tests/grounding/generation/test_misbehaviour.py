"""Servers that fail, stall, overflow or ignore what they are asked."""

import itertools
import json
import socket
import threading
from dataclasses import replace

import pytest

from grounding.generation.models import Generation
from tests.support.cast import RIGHT, work
from tests.support.llm import Completion, Raw, error

TERMS = {"principal": "人民币500万元", "term": "十二个月", "penalty": "20万元"}
TOO_LONG = "This model's maximum context length is 8192 tokens. However, your request has at least 9000 tokens."


@pytest.fixture
def run_terms(llm, snapshot, extract, template_of):
    template = template_of(*TERMS)
    return lambda: extract(snapshot, template)


def values(run):
    return {name: field["value"] for name, field in run["fields"].items()}


@pytest.mark.parametrize(
    ("broken", "count"),
    [
        (Completion('{"principal": {"quotes": [{"line": "L5", "quo', "length"), "truncations"),
        (Completion(None, "length"), "truncations"),
        (Completion("The principal is five million."), "malformed"),
        (Completion("[" * 5000), "malformed"),
        (Completion('{"principal": {"quotes": "\0"}}'), "malformed"),
        (Raw(200, b"<html>Welcome</html>"), "malformed"),
        (error(500, "Failed to parse input at pos 0"), "malformed"),
    ],
)
def test_unusable_output_is_retried_in_smaller_pieces(llm, run_terms, broken, count):
    llm.reply = lambda ask: broken if len(ask.fields) == 3 else ask.fill(**TERMS)
    run = run_terms()
    assert (run["status"], values(run)) == ("released", TERMS)
    assert (run["generation"]["counts"][count], run["generation"]["counts"]["retries"]) == (3, 6)


def test_a_field_that_is_never_usable_is_held_after_bounded_tries_and_the_rest_stand(llm, run_terms):
    llm.says(**TERMS | {"penalty": {"quotes": [], "status": "probably"}})
    run = run_terms()
    assert values(run) == TERMS | {"penalty": None}
    assert [(each["rule"], each["field"]) for each in run["findings"]] == [("unread", "penalty")]
    assert run["fields"]["penalty"]["outcome"] == "unsure"
    assert len(llm.asks) <= 3 * 15


def test_whole_json_is_not_trusted_if_the_server_says_that_it_was_cut_off(llm, run_terms):
    llm.reply = lambda ask: replace(ask.fill(**TERMS), finish_reason="length")
    run = run_terms()
    assert (run["status"], set(values(run).values())) == ("pending_review", {None})


def test_a_prompt_that_overflows_is_halved_until_every_line_has_been_read(llm, run_terms):
    llm.reply = lambda ask: error(400, TOO_LONG) if len(ask.lines) > 4 else ask.fill(**TERMS)
    run = run_terms()
    assert values(run) == TERMS
    assert run["generation"]["counts"]["overflows"] == sum(len(ask.lines) > 4 for ask in llm.asks)


def test_a_prompt_that_the_server_cut_without_a_word_is_halved_too(llm, firm, extract, template_of):
    text = "借款合同\n第一条 借款金额为人民币500万元。\n" + "".join(
        f"第{n}条 双方应当交换资料并且妥善保管。\n" for n in range(2, 200)
    )
    llm.reply = lambda ask: (
        replace(ask.fill(), usage={"prompt_tokens": 1024}) if len(ask.lines) > 150 else ask.fill(**TERMS)
    )
    assert values(extract(firm.api.seal(loan=text), template_of("principal"))) == {"principal": "人民币500万元"}


def test_a_server_that_ignores_schemas_is_reported_and_its_limits_are_checked_in_code(llm, run_terms):
    def reply(ask):
        filled = ask.fill(**TERMS | {"penalty": ask.quoting("20万元", "500万元")})
        return Completion(f"```json\n{filled.content}\n```")

    llm.enforces_schemas, llm.reply = False, reply
    run = run_terms()
    assert [warning["code"] for warning in run["generation"]["warnings"]] == ["schema_not_enforced"]
    assert values(run) == TERMS | {"penalty": None}


@pytest.mark.parametrize(("kind", "bounded"), [("vllm", False), ("llamacpp", True)])
def test_strings_are_bounded_in_the_schema_only_where_that_is_safe(llm, run_terms, kind, bounded):
    llm.kind = kind
    run_terms()
    assert ("maxLength" in json.dumps(llm.asks[0].fields)) == bounded


@pytest.mark.parametrize(
    ("thought", "tokens", "warnings"),
    [
        ({}, 0, ["no_reasoning"]),
        ({"usage": {"completion_tokens_details": {"reasoning_tokens": 2}}}, 6, ["no_reasoning"]),
        ({"usage": {"completion_tokens_details": {"reasoning_tokens": 80}}}, 240, []),
        ({"message": {"reasoning": "hm " * 40}}, 120, []),
        ({"message": {"reasoning_content": "hm " * 30}}, 90, []),
    ],
)
def test_reasoning_is_counted_and_its_absence_warned_of(llm, run_terms, monkeypatch, thought, tokens, warnings):
    monkeypatch.setenv("HCP_LLM_THINKING", "true")
    llm.reply = lambda ask: replace(ask.fill(), **thought)
    generation = run_terms()["generation"]
    assert llm.asks[0].body["chat_template_kwargs"] == {"enable_thinking": True}
    assert generation["counts"]["reasoning_tokens"] == tokens
    assert [warning["code"] for warning in generation["warnings"]] == warnings


def test_samples_are_sent_concurrently(llm, run_terms):
    together = threading.Barrier(3, timeout=30)
    llm.reply = lambda ask: (together.wait(), ask.fill(**TERMS))[1]
    assert values(run_terms()) == TERMS


def test_a_passing_overload_costs_only_retries(llm, run_terms):
    turn = itertools.count()
    llm.reply = lambda ask: error(429, "Busy", Retry_After="0") if next(turn) < 2 else ask.fill(**TERMS)
    run = run_terms()
    assert (run["status"], run["generation"]["counts"]["retries"]) == ("released", 2)


@pytest.mark.parametrize(
    ("broken", "code", "requests"),
    [
        (error(503, "Busy"), "llm_overloaded", 4),
        (error(500, "Died while writing 七百万元"), "llm_error", 4),
        (Raw(hangs_up=True), "llm_unreachable", 4),
        (Raw(drips=True), "llm_timeout", 4),
        (error(404, "The model does not exist"), "llm_refused", 1),
        (Raw(307, headers={"Location": "/v1/elsewhere"}), "llm_refused", 1),
    ],
)
def test_a_broken_server_fails_the_run_after_bounded_retries(llm, run_terms, monkeypatch, broken, code, requests):
    monkeypatch.setenv("HCP_LLM_SAMPLES", "1")
    if code == "llm_timeout":
        monkeypatch.setenv("HCP_LLM_TIMEOUT", "0.5")
    llm.reply = lambda ask: broken
    run = run_terms()
    assert (run["status"], run["error"]["code"], run["fields"]) == ("failed", code, {})
    assert len(llm.asks) == requests
    assert "七百" not in json.dumps(run, ensure_ascii=False)
    assert Generation.objects.get().exchanges.count() == 1


def test_a_wrong_key_is_named_as_the_cause(llm, run_terms, monkeypatch):
    monkeypatch.setenv("HCP_LLM_KEY", "another")
    assert "HCP_LLM_KEY" in run_terms()["error"]["message"]


def test_a_run_that_failed_while_the_server_was_down_is_retried_once(llm, firm, stranger, snapshot, ask, monkeypatch):
    llm.answers(RIGHT, "500万元")
    with socket.socket() as silent, monkeypatch.context() as patch:
        silent.bind(("127.0.0.1", 0))
        patch.setenv("HCP_LLM_URL", f"http://127.0.0.1:{silent.getsockname()[1]}")
        failed = ask(snapshot, "借款金额是多少？")
    assert failed["error"]["code"] == "llm_unreachable"
    path = failed["retry_url"].removeprefix("/api/v1/")
    assert stranger.api.post(path, {}).status_code == 404
    again = firm.api.post(path, {}).json()
    work()
    assert firm.api.post(path, {}).json()["id"] == again["id"]
    again = firm.api.get(f"runs/{again['id']}/").json()
    assert (again["answer"], again["repeats"]) == (RIGHT, failed["id"])
    assert firm.api.post(f"runs/{again['id']}/retry/", {}).json()["code"] == "not_failed"
