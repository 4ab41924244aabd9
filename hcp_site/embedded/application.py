"""HCP's own processes: the web server, the workers and beat."""

import errno
import json
import signal
import socket
import sys
from http.client import HTTPConnection
from typing import Any

from hcp_site.embedded.errors import StartError
from hcp_site.embedded.supervisor import Service
from hcp_site.home import Home

CELERY = [sys.executable, "-m", "celery", "--quiet", "--app", "hcp_site.celery"]
# Otherwise each thread keeps a heap of its own, and what one has freed is no use to the rest.
FEW_HEAPS = {"MALLOC_ARENA_MAX": "2"}


def services(home: Home, host: str, port: int) -> list[Service]:
    # Threads, because requests that wait for a verdict spend their time asleep.
    web = [sys.executable, "-m", "gunicorn", "hcp_site.wsgi", f"--bind={host}:{port}", "--preload"]
    web += ["--workers=2", "--threads=32", "--graceful-timeout=2", "--no-control-socket"]
    # A Chinese character takes nine bytes in a URL.
    web += ["--limit-request-line=8190"]
    beat = [*CELERY, "beat", f"--schedule={home.folder('beat') / 'schedule'}"]
    return [
        _worker("models", "--concurrency=1"),
        Service("web", web, FEW_HEAPS),
        # At low priority, so that a long import leaves the processor to verifications.
        _worker("reading", "--concurrency=1", wrapper=("nice", "-n", "15")),
        # These mostly wait for other servers, and threads share one copy of everything.
        _worker("generation", "--pool=threads", "--concurrency=32"),
        _worker("proving", "--pool=threads", "--concurrency=32"),
        _worker("deliveries", "--pool=threads", "--concurrency=4"),
        Service("beat", beat),
    ]


def _worker(queue: str, *pool: str, wrapper: tuple[str, ...] = ()) -> Service:
    command = [*wrapper, *CELERY, "worker", f"--queues={queue}", f"--hostname={queue}@%h", *pool]
    command += ["--without-mingle", "--without-gossip", "--without-heartbeat"]
    # Jobs are rows, so a worker can drop what it is doing.
    return Service(queue, command, {"C_FORCE_ROOT": "1", **FEW_HEAPS}, stop_signal=signal.SIGQUIT)


def check_port(host: str, port: int) -> None:
    try:
        socket.create_server((host, port)).close()
    except (OSError, OverflowError) as error:
        cause = "is already in use" if getattr(error, "errno", None) == errno.EADDRINUSE else "cannot be opened"
        raise StartError(f"Port {port} {cause} on {host}; choose another with --port.") from None


def health(host: str, port: int) -> dict[str, Any]:
    connection = HTTPConnection(host, port, timeout=30)
    try:
        connection.request("GET", "/healthz", headers={"Host": "localhost"})
        return dict(json.load(connection.getresponse()))
    except (OSError, ValueError):
        return {"ready": False, "checks": {}}
    finally:
        connection.close()
