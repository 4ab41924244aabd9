"""A whole `hcp up --demo`, driven from outside as an app would drive it. The end-to-end tests use it too."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

import httpx
import psutil

CHECKOUT = Path(__file__).resolve().parents[1]


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Stack:
    def __init__(
        self, home: Path, program: Sequence[str | Path] = (), environment: Mapping[str, str] | None = None
    ) -> None:
        self.home = home
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.program = [str(part) for part in program or (sys.executable, CHECKOUT / "manage.py")]
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(("HCP_", "DJANGO_"))}
        own = {"HCP_HOME": str(home), "DATABASE_URL": "", "REDIS_URL": "", "PYTHONPATH": str(CHECKOUT)}
        self.environment = {**inherited, **own, **(environment or {})}
        self.output = home.with_suffix(".out")

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()

    def start(self, *arguments: str) -> None:
        with self.output.open("w") as output:
            command = [*self.program, "up", "--port", str(self.port), *(arguments or ["--demo"])]
            self.process = subprocess.Popen(
                command, env=self.environment, cwd=self.home.parent, stdout=output, stderr=output
            )
        while "HCP is ready" not in self.output.read_text(errors="replace"):
            if self.process.poll() is not None:
                raise RuntimeError(self.output.read_text(errors="replace"))
            time.sleep(0.1)
        if (self.home / "demo.json").exists():
            self.demo = json.loads((self.home / "demo.json").read_text())
            headers = {"Authorization": f"Bearer {self.demo['api_key']}", "Prefer": "wait=120"}
            self.api = httpx.Client(base_url=f"{self.url}/api/v1/", headers=headers, timeout=150, trust_env=False)

    def stop(self) -> None:
        self.process.send_signal(signal.SIGINT)
        self.process.wait()

    def run(self, *arguments: str | Path) -> subprocess.CompletedProcess[str]:
        command = [*self.program, *map(str, arguments)]
        return subprocess.run(command, env=self.environment, cwd=self.home.parent, capture_output=True, text=True)

    def processes(self) -> list[psutil.Process]:
        return psutil.Process(self.process.pid).children(recursive=True)

    def gigabytes(self) -> float:
        """Proportional set size, which counts a page that processes share once."""
        size = 0
        for process in [psutil.Process(self.process.pid), *self.processes()]:
            # A reader or a database connection may end at any moment.
            with suppress(psutil.NoSuchProcess):
                size += process.memory_full_info().pss
        return size / 2**30

    def service(self, word: str) -> psutil.Process:
        """The supervised process whose command line has this word."""
        return next(p for p in psutil.Process(self.process.pid).children() if word in " ".join(p.cmdline()))

    def password_of(self, username: str) -> str:
        return next(user["password"] for user in self.demo["users"] if user["username"] == username)

    def post(self, path: str, **body: Any) -> dict[str, Any]:
        return self.api.post(path, json=body).raise_for_status().json()

    def upload(self, name: str, content: bytes) -> dict[str, Any]:
        return self.api.post("documents/", files={"file": (name, content)}).raise_for_status().json()

    def seal(self, document_ids: Sequence[str]) -> str:
        snapshot = self.post("snapshots/", documents=list(document_ids))
        while snapshot["status"] == "building":
            snapshot = self.api.get(f"snapshots/{snapshot['id']}/").json()
        return snapshot["id"]
