"""Whole answers through the API: what is released, and how long it takes, as the library grows.

    python -m benchmarks.answers CASES.jsonl [--contracts 200 2000]

Every document of a case is sealed in one snapshot, and nobody confirms anything. For each size of library, thirty
customers are asked about, once with their own fee and once with another's. The cases are also posted during an
import, a bulk verification and the check of a long memo, each of which is another project's and outlasts them.
"""

import argparse
import copy
import json
import re
import statistics
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from itertools import cycle, islice, pairwise, takewhile
from pathlib import Path
from typing import Any

import httpx
from tabulate import tabulate

from benchmarks.importing import FORM, contracts
from benchmarks.stack import Stack

CUSTOMERS = 30
NO_WAIT = {"Prefer": "wait=0"}
DISTURBED_ONE_IN = 3
NEW_PROJECT = """
from accounts.models import Scope, User
from accounts.projects import create_project
from ingestion.sources.whitelist import add_source, allow_pushes
admin = User.objects.get(username="demo-admin")
source = add_source(create_project("Neighbour", "neighbour", actor=admin), "Archive", actor=admin)
print(allow_pushes(source, ["127.0.0.1"], actor=admin, scopes=list(Scope)))
"""

# A snapshot, a question, an answer, and whether that answer is right.
Asked = tuple[str, str, str, bool]


def neighbour_of(stack: Stack) -> Stack:
    """The same installation, as another project's app reaches it."""
    key, neighbour = stack.run("shell", "-c", NEW_PROJECT).stdout.split()[-1], copy.copy(stack)
    headers = {**stack.api.headers, "authorization": f"Bearer {key}"}
    neighbour.api = httpx.Client(base_url=stack.api.base_url, headers=headers, timeout=150, trust_env=False)
    return neighbour


def sealed(stack: Stack, files: Iterable[tuple[str, bytes]]) -> str:
    pushes = (stack.api.post("documents/", files={"file": file}, headers=NO_WAIT) for file in files)
    return stack.seal([push.raise_for_status().json()["id"] for push in pushes])


def from_cases(stack: Stack, path: Path) -> dict[str, list[Asked]]:
    @cache
    def snapshot(names: tuple[str, ...]) -> str:
        paths = [path.parent / name for name in names]
        files = [file for each in paths for file in (sorted(each.iterdir()) if each.is_dir() else [each])]
        return sealed(stack, ((file.name, file.read_bytes()) for file in files))

    parts: dict[str, list[Asked]] = {}
    for case in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
        asked = snapshot(tuple(case["files"])), case["question"], case["answer"], case["label"] == "supported"
        parts.setdefault(case.get("part", "all"), []).append(asked)
    return parts


def look_alikes(stack: Stack, count: int) -> list[Asked]:
    texts = contracts(count)
    snapshot = sealed(stack, ((name, text.encode()) for name, text in texts.items()))
    terms = [re.findall(r"委托方）：(\w+)|人民币(\d+元)", text) for text in texts.values()]
    fees = [(found[0][0], found[1][1]) for found in terms]
    names = Counter(customer for customer, _ in fees)
    chosen = [(customer, fee) for customer, fee in fees if names[customer] == 1][-CUSTOMERS - 1 :]
    return [
        (snapshot, f"{customer}每年的服务费是多少？", f"每年的服务费是人民币{fee}。", fee == own)
        for (customer, own), (_, other) in pairwise(chosen)
        for fee in (own, other)
    ]


@contextmanager
def during_import(stack: Stack, asked: Sequence[Asked]) -> Iterator[None]:
    def push() -> None:
        for name, text in takewhile(lambda _: not is_over.is_set(), contracts(5000, seed=1).items()):
            stack.api.post("documents/", files={"file": (name, text.encode())}, headers=NO_WAIT).raise_for_status()

    is_over = threading.Event()
    with ThreadPoolExecutor(1) as pusher:
        pushing = pusher.submit(push)
        yield
        is_over.set()
        pushing.result()
    sealed(stack, [("last.txt", FORM.encode())])


@contextmanager
def during_bulk(stack: Stack, asked: Sequence[Asked]) -> Iterator[None]:
    snapshot = asked[0][0]
    own = [{"question": question, "answer": answer} for each, question, answer, _ in asked if each == snapshot]
    body = {"snapshot": snapshot, "items": list(islice(cycle(own), 3 * len(asked))), "shadow": True}
    path = f"bulk-verifications/{stack.api.post('bulk-verifications/', json=body, headers=NO_WAIT).json()['id']}/"
    yield
    finish(stack, path, lambda bulk: bulk["done"] == bulk["total"])


@contextmanager
def during_memo(stack: Stack, asked: Sequence[Asked]) -> Iterator[None]:
    snapshot = asked[0][0]
    own = [answer for each, _, answer, _ in asked if each == snapshot]
    files = {"file": ("memo.txt", "\n".join(islice(cycle(own), 12 * len(asked))).encode())}
    check = stack.api.post("checks/", data={"snapshot": snapshot}, files=files, headers=NO_WAIT).raise_for_status()
    yield
    finish(stack, f"checks/{check.json()['id']}/", lambda check: check["status"] == "done")


def finish(stack: Stack, path: str, is_done: Callable[[dict[str, Any]], bool]) -> None:
    if is_done(stack.api.get(path, headers=NO_WAIT).json()):
        print(f"{path} ended early, so some answers met no other work")
    while not is_done(stack.api.get(path).json()):
        time.sleep(1)


def worker_gigabytes(stack: Stack) -> float:
    """Resident, with the pages that it shares."""
    return max(child.memory_info().rss for child in stack.service("--queues=models").children()) / 2**30


def measure(stack: Stack, title: str, questions: Sequence[Asked]) -> list[object]:
    seconds, released = [], Counter[tuple[bool, bool]]()
    for snapshot, question, answer, is_right in questions:
        started = time.perf_counter()
        run = stack.post("verifications/", snapshot=snapshot, question=question, answer=answer)
        seconds.append(time.perf_counter() - started)
        released[is_right, run["status"] == "released"] += 1
    shares = [f"{released[side, True]} of {released[side, True] + released[side, False]}" for side in (True, False)]
    milliseconds = [
        round(1000 * each) for each in (statistics.median(seconds), statistics.quantiles(seconds, n=20)[-1])
    ]
    return [title, *shares, *milliseconds, round(worker_gigabytes(stack), 1), round(stack.gigabytes(), 1)]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.answers", description=__doc__)
    parser.add_argument("cases", type=Path)
    parser.add_argument("--contracts", type=int, nargs="*", default=[200, 2000])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Stack(Path(folder, "home")) as stack:
        parts = from_cases(stack, options.cases)
        rows = [measure(stack, part, questions) for part, questions in parts.items()]
        asked = [each for questions in parts.values() for each in questions]
        neighbour = neighbour_of(stack)
        theirs = [each for questions in from_cases(neighbour, options.cases).values() for each in questions]
        for place, disturbance in enumerate((during_bulk, during_memo, during_import)):
            with disturbance(neighbour, theirs[place::DISTURBED_ONE_IN]):
                rows.append(measure(stack, disturbance.__name__.replace("_", " "), asked[place::DISTURBED_ONE_IN]))
        rows += [measure(stack, f"{count} look-alikes", look_alikes(stack, count)) for count in options.contracts]
    titles = ["", "Right released", "Wrong released", "Median, ms", "p95, ms", "Worker, GB", "All of HCP, GB"]
    print(tabulate(rows, titles, "github"))


if __name__ == "__main__":
    main()
