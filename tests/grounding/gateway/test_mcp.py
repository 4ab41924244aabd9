import asyncio
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from accounts.keys import create_key
from grounding.gateway.pins import pin_key
from tests.grounding.gateway.test_chat import AMENDMENT, QUESTION
from tests.support.cast import LOAN, RIGHT, WRONG
from tests.support.tampering import assert_audit_passes

LIST = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}
ACCEPT = {"Accept": "application/json, text/event-stream"}


def as_agent(url, secret, act, mode="auto"):
    async def connect():
        http = httpx2.AsyncClient(headers={"Authorization": f"Bearer {secret}"}, timeout=120)
        async with http, Client(streamable_http_client(f"{url}/api/v1/mcp", http_client=http), mode=mode) as client:
            return await act(client)

    # A browser test may have left its event loop on this thread.
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, connect()).result()


def call(api, tool, headers=ACCEPT, **arguments):
    body = LIST | {"method": "tools/call", "params": {"name": tool, "arguments": arguments}}
    return api.post("mcp/", body, **headers).json()


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_an_agent_searches_reads_verifies_and_gets_the_run(url, firm, mode):
    amended = firm.api.seal(loan=LOAN, amendment=AMENDMENT)
    key = firm.project.keys.get()
    pin_key(key, amended, actor=firm.users["admin"])

    async def act(client):
        async def tool(name, **arguments):
            result = await client.call_tool(name, arguments)
            assert not result.is_error, result
            return result.structured_content

        assert len((await client.list_tools()).tools) == 5
        assert (await tool("list_snapshots"))["pinned"] == amended
        hit = next(each for each in (await tool("search", q="违约金"))["results"] if each["amended"])
        [provision] = (await tool("read_provision", document=hit["document"], article="第三条"))["provisions"]
        assert ("30万元" in provision["text"], "20万元" in provision["text"]) == (True, False)
        right, wrong = [await tool("verify_answer", question=QUESTION, answer=each) for each in (RIGHT, WRONG)]
        assert (right["answer"], right["snapshot"], wrong["answer"]) == (RIGHT, amended, None)
        return await tool("get_run", id=wrong["id"])

    run = as_agent(url, firm.api.secret, act, mode)
    assert (run["status"], key.runs.count()) == ("pending_review", 2)
    assert firm.actions().count("run.submitted") == 2
    assert_audit_passes()


def test_scopes_and_projects_are_the_apis(firm, stranger, snapshot):
    def bearing(*scopes):
        return ACCEPT | {"Authorization": f"Bearer {create_key(firm.project, 'Agent', scopes, actor=None)[1]}"}

    auditor = bearing("audit")
    listed = [tool["name"] for tool in firm.api.post("mcp", LIST, **auditor).json()["result"]["tools"]]
    assert listed == ["list_snapshots", "search", "read_provision", "get_run"]
    refusals = [
        call(firm.api, "verify_answer", auditor, snapshot=snapshot, answer=RIGHT),
        call(stranger.api, "search", snapshot=snapshot, q="借款"),
        call(stranger.api, "get_run", id=firm.api.verify(snapshot, RIGHT)["id"]),
    ]
    codes = [each["result"]["structuredContent"]["code"] for each in refusals]
    assert codes == ["scope_missing", "snapshot_not_found", "not_found"]
    assert firm.api.post("mcp", LIST, **bearing("seal")).status_code == 403
    assert firm.api.post("mcp", LIST, Authorization="").status_code == 401
    assert firm.api.post("mcp", LIST, Origin="https://elsewhere.example", **ACCEPT).status_code == 403


def test_bad_calls_say_what_is_wrong(firm, snapshot):
    document = str(firm.project.documents.get().pk)
    cases = [
        ("search", {"q": "借款"}, "snapshot_not_found"),
        ("search", {"snapshot": snapshot, "query": "借款"}, "invalid"),
        ("read_provision", {"snapshot": snapshot, "document": document, "article": "第九条"}, "article_not_found"),
        ("verify_answer", {"snapshot": snapshot, "answer": " "}, "invalid"),
        ("get_run", {"id": 7.5}, "invalid"),
    ]
    for tool, arguments, code in cases:
        result = call(firm.api, tool, **arguments)["result"]
        assert (result["isError"], result["structuredContent"]["code"]) == (True, code)
    assert call(firm.api, "sign")["error"]["code"] == -32602
    assert firm.api.post("mcp", "{", **ACCEPT).json()["error"]["code"] == -32700
    assert firm.api.get("mcp").status_code == 405
