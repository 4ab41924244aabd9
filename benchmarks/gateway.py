"""What the gateway and MCP add to a verification of the same answer, with an LLM that replies at once.

python -m benchmarks.gateway
"""

import json
import statistics
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import psutil
from tabulate import tabulate

from benchmarks.interfaces import seconds
from benchmarks.stack import Stack
from tests.support.llm import Completion
from tests.support.web_server import web_server

QUESTION, ANSWER = "借款年利率是多少？", "借款年利率为4.35%。"
ROUNDS, WARM_UP = 40, 3


def ways_to_ask(stack: Stack) -> dict[str, Callable[[], None]]:
    asked = {"snapshot": stack.demo["snapshot"], "question": QUESTION, "answer": ANSWER}
    chat = {"model": stack.demo["snapshot"], "messages": [{"role": "user", "content": QUESTION}]}
    call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "verify_answer", "arguments": asked}}

    def way(path: str, body: dict[str, object]) -> Callable[[], None]:
        def ask() -> None:
            reply = stack.api.post(path, json=body, headers={"Accept": "application/json, text/event-stream"})
            assert '"released"' in reply.text, reply.text

        return ask

    return {
        "POST verifications/": way("verifications/", asked),
        "MCP verify_answer": way("mcp", call),
        "chat/completions": way("chat/completions", chat),
        "chat/completions, streamed": way("chat/completions", chat | {"stream": True}),
    }


def measure(stack: Stack) -> None:
    """The ways take turns, so that other load on the machine falls on all alike."""
    ways = ways_to_ask(stack)
    rounds = [[cost_of(ask, stack) for ask in ways.values()] for _ in range(WARM_UP + ROUNDS)][WARM_UP:]
    rows = []
    for name, costs in zip(ways, zip(*rounds, strict=True), strict=True):
        waits, processor_times = zip(*costs, strict=True)
        rows.append((name, 1000 * statistics.median(waits), 1000 * statistics.mean(processor_times)))
    print(tabulate(rows, ["Through", "Median wait, ms", "Mean CPU time, ms"], "github", floatfmt=".0f"))


def cost_of(ask: Callable[[], None], stack: Stack) -> tuple[float, float]:
    """Seconds waited, and CPU seconds in all of HCP's processes."""
    before = {process: process.cpu_times() for process in stack.processes()}
    waited, used = seconds(ask), 0.0
    for process, times in before.items():
        with suppress(psutil.NoSuchProcess):
            now = process.cpu_times()
            used += now.user + now.system - times.user - times.system
    return waited, used


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, web_server() as llm:
        llm.pages["/v1/models"] = json.dumps({"data": [{"id": "instant"}]})
        llm.pages["/v1/chat/completions"] = json.dumps(Completion(ANSWER).body())
        with Stack(Path(folder) / "home", environment={"HCP_LLM_URL": llm.url, "HCP_PROVER_URL": "off"}) as stack:
            measure(stack)


if __name__ == "__main__":
    main()
