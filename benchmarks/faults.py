"""Submits runs while it breaks the stack, then counts what became of them.

python -m benchmarks.faults [--runs 2000] [--seed 1]
"""

import argparse
import random
import re
import signal
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import takewhile
from pathlib import Path
from typing import Any

import httpx
import psutil
import psycopg
import redis

from benchmarks.stack import Stack
from hcp_site.home import Home
from tests.grounding.proving.scripted import serve_as_chatbot_and_prover
from tests.support.llm import Ask, LoopbackLlm, Raw, proof, proves

SECONDS_BETWEEN_FAULTS = 6
SECONDS_BETWEEN_RUNS = 0.07
CHAT_SECONDS = 4
PATIENCE_SECONDS = 1200
ONE_QUESTION_IN = 100
# Of each ten runs, a right and a wrong one go through the gateway, and another two need the LLM prover.
CHATS, SUMS = (2, 3), (4, 5)
# It vouches for the wrong sums too, which code must then hold.
CARELESS = proves(proof("伍佰万元", basis="calculated", steps=["500万元 ÷ 8 = 62.5万元"]))

COUNTS = {
    "runs": "SELECT count(DISTINCT number) FROM ours",
    "made twice": "SELECT count(*) - count(DISTINCT number) FROM ours",
    "unfinished": "SELECT count(*) FROM ours WHERE status IN ('queued', 'running')",
    "not finished exactly once": """SELECT count(*) FROM ours WHERE 1 <> (SELECT count(*) FROM audit_auditevent
        WHERE subject = 'run:' || ours.id AND action IN ('run.held', 'run.released', 'run.failed'))""",
    "held without exactly one task": """SELECT count(*) FROM ours WHERE status = 'pending_review'
        AND 1 <> (SELECT count(*) FROM review_task WHERE run_id = ours.id)""",
    "released against its verdict": """SELECT count(*) FROM ours JOIN grounding_storedverdict v ON v.id = verdict_id
        WHERE status = 'released' AND NOT v.passed""",
    "failed though they could be finished": """SELECT count(*) FROM ours WHERE status = 'failed'
        AND way <> 'stalled LLM'""",
    "wrong answers released": "SELECT count(*) FROM ours WHERE status = 'released' AND mod(number, 2) = 0",
}
BY_WAY = "SELECT concat_ws(' ', way || ':', status, error->>'code'), count(*) FROM ours GROUP BY 1 ORDER BY 1"
OURS = """WITH ours AS (SELECT *, (metadata->>'number')::int AS number, metadata->>'way' AS way
    FROM grounding_run WHERE metadata ? 'number') """


def answer_for(number: int) -> str:
    """Even ones are wrong. Each wrong answer differs, since equal ones would share a task."""
    if number % 10 in SUMS:
        return f"摊下来每个车队是{'62.5万' if number % 2 else wrong_amount(number)}元。"
    return f"本合同的借款金额为人民币{'500万' if number % 2 else wrong_amount(number)}元。"


def wrong_amount(number: int) -> str:
    return f"{7000 + number}.17"


def chat_reply(question: str) -> str:
    return answer_for(int(re.findall(r"\d+", question)[-1]))


def structured_reply(ask: Ask) -> object:
    """It proves at once, and never finishes an answer of its own."""
    return CARELESS(ask) if "sentences" in ask.fields else Raw(drips=True)


def request_for(number: int, snapshot: str) -> tuple[str, str, dict[str, Any]]:
    """The way that the run takes, and its request's path and body."""
    if number % ONE_QUESTION_IN == 0:
        return "stalled LLM", "answers/", {"snapshot": snapshot, "question": "借款的年利率是多少？"}
    if number % 10 in CHATS:
        messages = [{"role": "user", "content": f"借款金额是多少？#{number}"}]
        return "gateway", "chat/completions", {"model": snapshot, "messages": messages, "stream": number % 20 > 10}
    body = {"snapshot": snapshot, "answer": answer_for(number)}
    if number % 10 in SUMS:
        return "prover", "verifications/", body | {"question": "远舟的借款金额平均分给八个车队，每队多少？"}
    return "API", "verifications/", body


def submit(stack: Stack, number: int) -> bool:
    """Whether the gateway let the user see a wrong amount."""
    way, path, body = request_for(number, stack.demo["snapshot"])
    body["metadata"] = {"number": number, "way": way}
    headers = {"Idempotency-Key": str(number), "Prefer": f"wait={CHAT_SECONDS if way == 'gateway' else 0}"}
    for _ in range(300):
        with suppress(httpx.TransportError), stack.api.stream("POST", path, json=body, headers=headers) as response:
            # The gateway reports a failed run as a server's error that is not worth repeating.
            if response.is_success or response.headers.get("X-Should-Retry") == "false":
                return f"{wrong_amount(number)}元" in read_for_a_while(response) and way == "gateway"
            if response.is_client_error:
                response.raise_for_status()
        time.sleep(0.5)
    raise RuntimeError(f"Run {number} was never accepted")


def read_for_a_while(response: httpx.Response) -> str:
    """A user hangs up on a stream that says nothing."""
    deadline = time.monotonic() + CHAT_SECONDS
    return "".join(takewhile(lambda line: time.monotonic() < deadline, response.iter_lines()))


def submit_all(stack: Stack, runs: int) -> int:
    """Returns how many wrong amounts the gateway showed."""
    with ThreadPoolExecutor(32) as clients:
        sent = []
        for number in range(runs):
            sent.append(clients.submit(submit, stack, number))
            time.sleep(SECONDS_BETWEEN_RUNS)
    return sum(each.result() for each in sent)


def faults_of(stack: Stack) -> dict[str, Callable[[], object]]:
    def kill(word: str) -> None:
        service = stack.service(word)
        for process in (service, *service.children(recursive=True)):
            process.kill()

    return {
        "kill the models worker": lambda: kill("--queues=models"),
        "kill its child alone": lambda: [child.kill() for child in stack.service("--queues=models").children()],
        "kill the generation worker": lambda: kill("--queues=generation"),
        "kill the proving worker": lambda: kill("--queues=proving"),
        "kill the web server": lambda: kill("gunicorn"),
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


def count(stack: Stack) -> dict[str, int]:
    with psycopg.connect(Home(stack.home).database_url) as database:
        counts = {name: database.execute(OURS + sql).fetchall()[0][0] for name, sql in COUNTS.items()}
        return counts | dict(database.execute(OURS + BY_WAY).fetchall())


def measure(stack: Stack, runs: int, seed: int) -> dict[str, int]:
    stack.run("admit").check_returncode()
    started, stop, done = time.monotonic(), threading.Event(), Counter[str]()
    threading.Thread(target=break_things, args=(stack, seed, stop, done), daemon=True).start()
    shown = submit_all(stack, runs)
    stop.set()
    counts = {"runs": 0, "unfinished": 1}
    while counts["unfinished"] and time.monotonic() - started < PATIENCE_SECONDS:
        time.sleep(2)
        with suppress(psycopg.OperationalError):
            counts = count(stack)
    print(f"{sum(done.values())} faults in {time.monotonic() - started:.0f} s: {dict(done)}")
    return counts | {
        "lost": runs - counts["runs"],
        "wrong amounts shown by the gateway": shown,
        "faults found by hcp audit": stack.run("audit").returncode,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, LoopbackLlm() as llm:
        environment = serve_as_chatbot_and_prover(llm, chat_reply, structured_reply)
        environment |= {"HCP_LLM_TIMEOUT": "2", "HCP_PROVER_TIMEOUT": "30"}
        with Stack(Path(folder) / "home", environment=environment) as stack:
            counts = measure(stack, options.runs, options.seed)
    for name, number in counts.items():
        print(f"{number:>6}  {name}")
    sys.exit(any(number for name, number in counts.items() if name != "runs" and ": " not in name))


if __name__ == "__main__":
    main()
