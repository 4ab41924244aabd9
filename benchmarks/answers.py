"""Whole answers through the API: what is released, and how long it takes, as the library grows.

    python -m benchmarks.answers CASES.jsonl [--contracts 200 2000]

Every document of a case is sealed in one snapshot, and nobody confirms anything. For each size of library, thirty
customers are asked about, once with their own fee and once with another's.
"""

import argparse
import json
import re
import statistics
import tempfile
import time
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path

from tabulate import tabulate

from benchmarks.importing import contracts
from benchmarks.stack import Stack

CUSTOMERS = 30

# A snapshot, a question, an answer, and whether that answer is right.
Asked = tuple[str, str, str, bool]


def sealed(stack: Stack, files: Iterable[tuple[str, bytes]]) -> str:
    pushes = (stack.api.post("documents/", files={"file": file}, headers={"Prefer": "wait=0"}) for file in files)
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
    return [title, *shares, *milliseconds, round(stack.gigabytes(), 1)]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.answers", description=__doc__)
    parser.add_argument("cases", type=Path)
    parser.add_argument("--contracts", type=int, nargs="*", default=[200, 2000])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Stack(Path(folder, "home")) as stack:
        rows = [measure(stack, part, questions) for part, questions in from_cases(stack, options.cases).items()]
        rows += [measure(stack, f"{count} look-alikes", look_alikes(stack, count)) for count in options.contracts]
    print(tabulate(rows, ["", "Right released", "Wrong released", "Median, ms", "p95, ms", "All of HCP, GB"], "github"))


if __name__ == "__main__":
    main()
