"""Starts, watches and stops the processes of one home."""

import contextlib
import fcntl
import json
import os
import pwd
import signal
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import psutil

from hcp_site.embedded.errors import StartError
from hcp_site.home import Home

STOP_SECONDS = 5
# A process that ends sooner than this after its start is broken, and starting it again would not help.
SETTLED_SECONDS = 3


@dataclass(frozen=True)
class Service:
    name: str
    command: Sequence[str | Path]
    environment: Mapping[str, str] = field(default_factory=dict)
    user: pwd.struct_passwd | None = None
    stop_signal: signal.Signals = signal.SIGTERM
    is_server: bool = False  # stopped last, after its clients


def as_user(user: pwd.struct_passwd | None) -> dict[str, Any]:
    """Arguments that make `subprocess` run a program as `user`."""
    return {"user": user.pw_uid, "group": user.pw_gid, "extra_groups": [], "cwd": "/"} if user else {}


class Supervisor:
    def __init__(self, home: Home) -> None:
        self.home = home
        self.running: dict[str, tuple[Service, psutil.Popen]] = {}

    def __enter__(self) -> Self:
        self.home.create()
        self._lock = (self.home.root / "lock").open("w")
        try:
            fcntl.flock(self._lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            self._lock.close()
            raise StartError(f"HCP is already running from {self.home.root}; stop it, or set HCP_HOME.") from None
        self._stop_recorded()
        return self

    def __exit__(self, *exception: object) -> None:
        self._stop_recorded()
        self._lock.close()

    def log_of(self, name: str) -> Path:
        return self.home.folder("logs") / f"{name}.log"

    def start(self, service: Service) -> None:
        with self.log_of(service.name).open("ab") as log:
            process = psutil.Popen(
                [str(part) for part in service.command],
                env={**os.environ, **service.environment},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                # Ctrl-C must reach the supervisor alone, which stops the rest in order.
                process_group=0,
                **as_user(service.user),
            )
        self.running[service.name] = (service, process)
        records = [
            {"pid": p.pid, "started": p.create_time(), "signal": s.stop_signal, "is_server": s.is_server}
            for s, p in self.running.values()
        ]
        self.home.write_private("processes.json", json.dumps(records))

    def wait_until(self, ready: Callable[[], bool], what: str, seconds: float = 600) -> None:
        deadline = time.monotonic() + seconds
        while not ready():
            if ended := self._ended():
                raise StartError(f"{ended[0]} stopped while starting; {self.log_of(ended[0])} says why.")
            if time.monotonic() > deadline:
                raise StartError(f"Gave up waiting for {what}; see the logs in {self.home.folder('logs')}.")
            time.sleep(0.1)

    def restart_ended(self) -> list[str]:
        ended = self._ended()
        for name in ended:
            service, process = self.running[name]
            _kill_group(process.pid)
            time.sleep(max(0, process.create_time() + SETTLED_SECONDS - time.time()))
            self.start(service)
        return ended

    def _ended(self) -> list[str]:
        return [name for name, (_, process) in self.running.items() if process.poll() is not None]

    def _stop_recorded(self) -> None:
        """Stop this run's processes, or those that a killed run left behind."""
        path = self.home.root / "processes.json"
        records = json.loads(path.read_text()) if path.exists() else []
        for servers in (False, True):
            _stop([record for record in records if record["is_server"] == servers])
        path.unlink(missing_ok=True)


def _stop(records: list[dict[str, Any]]) -> None:
    family = []
    for record in records:
        with contextlib.suppress(psutil.NoSuchProcess):
            process = psutil.Process(record["pid"])
            # After a reboot the number may belong to someone else.
            if abs(process.create_time() - record["started"]) < 2:
                family += [process, *process.children(recursive=True)]
                process.send_signal(record["signal"])
    _, slow = psutil.wait_procs(family, STOP_SECONDS)
    for process in slow:
        with contextlib.suppress(psutil.NoSuchProcess):
            process.kill()
    psutil.wait_procs(slow, 1)


def _kill_group(leader: int) -> None:
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(leader, signal.SIGKILL)
