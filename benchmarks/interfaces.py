"""Times each feature through the API, the pages and the command, at a usual size and at ten times it.

python -m benchmarks.interfaces FOLDER, where FOLDER holds `documents/` and `cases/`.
"""

import argparse
import json
import re
import statistics
import tempfile
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import httpx
from tabulate import tabulate

from benchmarks.stack import Stack
from tests.support.llm import LoopbackLlm

# Ten times as many articles, near enough: 107 and 1,260.
USUAL, LARGE = "zh_medical_device_reg_2021.md", "zh_civil_code.md"
# Each is reworded, so that all three claims go to the entailment model.
THREE_CLAIMS = "乙方一共借了500万元。利息每个季度支付一次，年利率是4.35%。丙方为乙方的全部债务提供连带责任保证。"


class Pages:
    """A member's browser session, without the browser."""

    def __init__(self, stack: Stack, username: str) -> None:
        self.client = httpx.Client(base_url=f"{stack.url}/p/demo/", timeout=600, trust_env=False, follow_redirects=True)
        self.get(login := f"{stack.url}/accounts/login/")
        self.post(login, login=username, password=stack.password_of(username))

    def get(self, path: str) -> httpx.Response:
        return self.client.get(path, headers={"Accept-Language": "en"}).raise_for_status()

    def post(self, path: str, files: Any = None, **form: Any) -> httpx.Response:
        form["csrfmiddlewaretoken"] = self.client.cookies["csrftoken"]
        return self.client.post(path, data=form, files=files).raise_for_status()


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def p95(work: Callable[[Any], object], inputs: Iterable[Any] = range(20)) -> float:
    """Of the calls after the first, which warms caches."""
    times = [seconds(lambda each=each: work(each)) for each in inputs][1:]
    return statistics.quantiles(times, n=20, method="inclusive")[-1]


class Bench:
    def __init__(self, stack: Stack, shared: Path) -> None:
        self.stack, self.shared = stack, shared
        self.admin, self.counsel = Pages(stack, "demo-admin"), Pages(stack, "demo-counsel")
        self.cases = [json.loads(line) for line in (shared / "cases/legal.jsonl").read_text().splitlines()]
        self.rows: dict[tuple[str, str], list[float]] = {}
        sources = {case["group"]: "\n".join(case["sources"]) for case in self.cases}
        self.documents = {group: stack.upload(f"{group}.txt", text.encode())["id"] for group, text in sources.items()}
        self.cases_snapshot = stack.seal(list(self.documents.values()))

    def note(self, feature: str, interface: str, took: float) -> None:
        self.rows.setdefault((feature, interface), []).append(took * 1000)

    def document(self, name: str) -> None:
        stack, path = self.stack, self.shared / "documents" / name
        content, made = path.read_bytes(), {}
        self.note("read a statute", "command", seconds(lambda: stack.run("read", path)))
        self.note("upload, read and embed", "API", seconds(lambda: made.update(self._upload(name, content))))
        form = {"source": 1, "files": {"files": (f"copy of {name}", content)}}
        self.note("upload (accepted)", "page", seconds(lambda: self.admin.post("documents/", **form)))
        # Wait for the copy, so that reading it does not slow what is timed next.
        stack.seal([stack.api.get("documents/").json()["results"][0]["id"]])
        snapshot = stack.seal([made["id"]])
        self.note("seal", "API", p95(lambda _: stack.seal([made["id"]])))
        self.note("seal", "page", p95(lambda _: self.admin.post("documents/seal/", documents=made["id"])))
        self.note("open a document", "page", p95(lambda _: self.admin.get(f"documents/{made['id']}/")))
        sentences = re.findall(r"(?<=条 )[^。\n]{20,80}。", content.decode())[:20]
        search = f"snapshots/{snapshot}/search/"
        self.note("search", "API", p95(lambda text: stack.api.get(search, params={"q": text[:15]}), sentences))
        self.note("search", "page", p95(lambda text: self.admin.get(f"{search}?q={text[:15]}"), sentences))
        self.note("verify", "API", p95(lambda text: self.verify(text, snapshot), sentences))
        self.note("verify", "page", p95(lambda text: self._try(text, snapshot), sentences))
        self.note("verify", "command", seconds(lambda: stack.run("verify", "--source", path, "--answer", sentences[0])))
        body = {"snapshot": snapshot, "document": made["id"], "template": "loan"}
        self.note("extract (instant LLM)", "API", seconds(lambda: stack.post("extractions/", **body)))
        run = self.verify(sentences[0], snapshot)["id"]
        self.note("export a bundle", "API", p95(lambda _: stack.api.get(f"runs/{run}/bundle/"), range(4)))
        self.note("export a bundle", "page", p95(lambda _: self.admin.get(f"runs/{run}/bundle/"), range(4)))

    def batch(self, cases: Sequence[dict[str, Any]]) -> None:
        lines: list[str] = []
        runs: list[dict[str, Any]] = []
        with tempfile.NamedTemporaryFile("w", suffix=".jsonl") as file:
            print(*map(json.dumps, cases), sep="\n", file=file, flush=True)
            took = seconds(lambda: lines.extend(self.stack.run("verify", file.name).stdout.splitlines()))
            self.note("batch verify", "command", took)
        with ThreadPoolExecutor(8) as clients:
            self.note("batch verify", "API", seconds(lambda: runs.extend(clients.map(self._verify_case, cases))))
        by_command, by_api = (
            [json.loads(line)["verdict"] == "pass" for line in lines],
            [r["status"] == "released" for r in runs],
        )
        same = sum(one == other for one, other in zip(by_command, by_api, strict=True))
        print(f"{same} of {len(cases)} verdicts are the same through the API as through the command")

    def desk(self) -> None:
        self.note("queue", "page", p95(lambda _: self.counsel.get("queue/?tab=open")))
        held = self.stack.api.get("runs/", params={"status": "pending_review"}).json()["results"]
        tasks = list(dict.fromkeys(run["review"]["url"] for run in held if run["review"]["level"] == "L2"))[:12]
        self.note("open a task, reject, open the next", "page", p95(self._reject, tasks))
        self.note("report", "page", p95(lambda _: self.admin.get("reports/"), range(6)))
        self.note("export a report", "page", p95(lambda _: self.admin.get("reports/overview/loss.xlsx"), range(6)))
        self.note("audit everything", "command", seconds(lambda: self.stack.run("audit")))

    def verify(self, answer: str, snapshot: str, **body: Any) -> dict[str, Any]:
        return self.stack.post("verifications/", snapshot=snapshot, answer=answer, **body)

    def _verify_case(self, case: dict[str, Any]) -> dict[str, Any]:
        scope = [self.documents[case["group"]]]
        return self.verify(case["answer"], self.cases_snapshot, question=case.get("question"), documents=scope)

    def _upload(self, name: str, content: bytes) -> dict[str, Any]:
        document = self.stack.upload(name, content)
        while document["status"] == "reading":
            document = self.stack.api.get(f"documents/{document['id']}/").json()
        return document

    def _try(self, answer: str, snapshot: str) -> None:
        run = self.counsel.post("try/", snapshot=snapshot, answer=answer).url.params["run"]
        self.counsel.client.get(f"runs/{run}/", headers={"HX-Request": "true"})

    def _reject(self, url: str) -> None:
        revision = re.findall(r'name="revision" value="(\d+)"', self.counsel.get(url).text)[0]
        self.counsel.post(url, action="reject", revision=revision, reason_code="R1")


def waited_verification(stack: Stack) -> float:
    def verify(_: int) -> None:
        assert len(stack.post("verifications/", snapshot=stack.demo["snapshot"], answer=THREE_CLAIMS)["claims"]) == 3

    return p95(verify, range(41))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    shared = parser.parse_args().shared.resolve()
    with tempfile.TemporaryDirectory() as folder, LoopbackLlm() as llm:
        stack = Stack(Path(folder) / "home", environment=llm.environment)
        print(f"first start, with the demo: {seconds(stack.start):.1f} s")
        stack.stop()
        print(f"second start: {seconds(stack.start):.1f} s")
        try:
            measure(stack, shared)
        finally:
            stack.stop()


def measure(stack: Stack, shared: Path) -> None:
    print(f"three claims, waited, p95: {waited_verification(stack) * 1000:.0f} ms")
    print(f"memory at rest: {stack.gigabytes():.2f} GB")
    criminal_law = (shared / "documents/zh_criminal_law.md").read_bytes()
    importing = threading.Thread(target=stack.upload, args=("刑法.md", criminal_law))
    importing.start()
    took = waited_verification(stack)
    print(f"the same during an import: {took * 1000:.0f} ms; still importing: {importing.is_alive()}")
    importing.join()
    bench = Bench(stack, shared)
    for name, cases in ((USUAL, bench.cases[::10]), (LARGE, bench.cases)):
        bench.document(name)
        bench.batch(cases)
        bench.desk()
    rows = [[*names, *times] for names, times in bench.rows.items()]
    print(tabulate(rows, ["Feature", "Through", "Usual, ms", "Ten times, ms"], "github", floatfmt=",.0f"))
    print(f"memory at rest, after all that: {stack.gigabytes():.2f} GB")


if __name__ == "__main__":
    main()
