"""Submits runs while it breaks the stack, then counts what became of them.

python -m benchmarks.faults [--runs 2000] [--seed 1]
"""

import argparse
import random
import signal
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import httpx
import psutil
import psycopg
import redis

from benchmarks.stack import Stack
from hcp_site.home import Home

SECONDS_BETWEEN_FAULTS = 6
PATIENCE_SECONDS = 1200
ONE_QUESTION_IN = 100

COUNTS = {
    "runs": "SELECT count(*) FROM ours",
    "unfinished": "SELECT count(*) FROM ours WHERE status IN ('queued', 'running')",
    "not finished exactly once": """SELECT count(*) FROM ours WHERE 1 <> (SELECT count(*) FROM audit_auditevent
        WHERE subject = 'run:' || ours.id AND action IN ('run.held', 'run.released', 'run.failed'))""",
    "held without exactly one task": """SELECT count(*) FROM ours WHERE status = 'pending_review'
        AND 1 <> (SELECT count(*) FROM review_task WHERE run_id = ours.id)""",
    "released against its verdict": """SELECT count(*) FROM ours JOIN grounding_storedverdict v ON v.id = verdict_id
        WHERE status = 'released' AND NOT v.passed""",
}


class StalledModel(BaseHTTPRequestHandler):
    """An LLM server that takes each request and never answers it."""

    def do_POST(self) -> None:
        time.sleep(30)

    do_GET = do_POST


def request_for(number: int, snapshot: str) -> tuple[str, dict[str, Any]]:
    if number % ONE_QUESTION_IN == 0:
        return "answers/", {"snapshot": snapshot, "question": "借款的年利率是多少？"}
    # Each wrong answer differs, since equal ones would share a task.
    amount = "500万" if number % 2 else number
    return "verifications/", {"snapshot": snapshot, "answer": f"本合同的借款金额为人民币{amount}元。"}


def submit(stack: Stack, number: int) -> str:
    path, body = request_for(number, stack.demo["snapshot"])
    time.sleep(0.2)
    for _ in range(300):
        with suppress(httpx.TransportError):
            response = stack.api.post(path, json=body, headers={"Idempotency-Key": str(number), "Prefer": "wait=0"})
            if response.status_code < 500:
                return response.raise_for_status().json()["id"]
        time.sleep(0.5)
    raise RuntimeError(f"Run {number} was never accepted")


def faults_of(stack: Stack) -> dict[str, Callable[[], object]]:
    def kill(word: str) -> None:
        service = stack.service(word)
        for process in (service, *service.children(recursive=True)):
            process.kill()

    return {
        "kill the models worker": lambda: kill("--queues=models"),
        "kill its child alone": lambda: [child.kill() for child in stack.service("--queues=models").children()],
        "kill the generation worker": lambda: kill("--queues=generation"),
        "kill the deliveries worker": lambda: kill("--queues=deliveries"),
        "kill Redis": lambda: kill("redis-server"),
        "flush Redis": lambda: redis.Redis.from_url(Home(stack.home).redis_url).flushall(),
        "restart PostgreSQL": lambda: stack.service("bin/postgres").send_signal(signal.SIGINT),
        "crash PostgreSQL": lambda: stack.service("bin/postgres").send_signal(signal.SIGQUIT),
    }


def break_things(stack: Stack, seed: int, stop: threading.Event, done: Counter[str]) -> None:
    faults, chance = list(faults_of(stack).items()), random.Random(seed)
    while True:
        for name, fault in chance.sample(faults, len(faults)):
            if stop.wait(SECONDS_BETWEEN_FAULTS):
                return
            # The target may be down already.
            with suppress(psutil.Error, StopIteration, redis.RedisError):
                fault()
                done[name] += 1


def count(stack: Stack, ids: list[str]) -> dict[str, int]:
    ours = "WITH ours AS (SELECT * FROM grounding_run WHERE id = ANY(%s::uuid[])) "
    with psycopg.connect(Home(stack.home).database_url) as database:
        counts = {name: database.execute(ours + sql, [ids]).fetchall()[0][0] for name, sql in COUNTS.items()}
        wrong = "SELECT count(*) FROM ours WHERE status = 'released' AND id = ANY(%s::uuid[])"
        counts["wrong answers released"] = database.execute(ours + wrong, [ids, ids[::2]]).fetchall()[0][0]
        by_status = "SELECT kind || ' ' || status, count(*) FROM ours GROUP BY 1 ORDER BY 1"
        return counts | dict(database.execute(ours + by_status, [ids]).fetchall())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    llm = ThreadingHTTPServer(("127.0.0.1", 0), StalledModel)
    threading.Thread(target=llm.serve_forever, daemon=True).start()
    environment = {"HCP_LLM_URL": f"http://127.0.0.1:{llm.server_port}/v1", "HCP_LLM_MODEL": "stalled"}
    environment["HCP_LLM_TIMEOUT"] = "2"
    with tempfile.TemporaryDirectory() as folder, Stack(Path(folder) / "home", environment=environment) as stack:
        before = len(stack.api.get("runs/").json()["results"])
        started, stop, done = time.monotonic(), threading.Event(), Counter[str]()
        threading.Thread(target=break_things, args=(stack, options.seed, stop, done), daemon=True).start()
        with ThreadPoolExecutor(4) as clients:
            ids = list(clients.map(lambda number: submit(stack, number), range(options.runs)))
        stop.set()
        counts = {"unfinished": 1}
        while counts["unfinished"] and time.monotonic() - started < PATIENCE_SECONDS:
            time.sleep(2)
            with suppress(psycopg.OperationalError):
                counts = count(stack, ids)
        with psycopg.connect(Home(stack.home).database_url) as database:
            stored = database.execute("SELECT count(*) FROM grounding_run").fetchall()[0][0]
        counts |= {
            "made twice": stored - before - options.runs,
            "faults found by hcp audit": stack.run("audit").returncode,
        }
    print(f"{sum(done.values())} faults in {time.monotonic() - started:.0f} s: {dict(done)}")
    for name, number in counts.items():
        print(f"{number:>6}  {name}")
    expected = ("runs", "verification ", "answer ")
    sys.exit(any(number for name, number in counts.items() if not name.startswith(expected)))


if __name__ == "__main__":
    main()
