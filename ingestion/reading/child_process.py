"""Reads a file in a child process, so that no file can hang, exhaust or crash the caller."""

import gc
import os
import resource
import signal
import subprocess
import sys
from pathlib import Path
from urllib.parse import quote, unquote

import msgspec

from core.bilingual import Bilingual
from core.characters import storable
from ingestion.reading import limits
from ingestion.reading.files import check_size, read_file
from ingestion.reading.messages import refusal
from ingestion.reading.types import Reading, UnreadableFileError

_REFUSED = 3  # the child's exit status


def read_file_limited(
    data: bytes, name: str, *, seconds: float = limits.SECONDS_A_STEP, memory: int = limits.MEMORY_BYTES
) -> Reading:
    """`read_file`, with `seconds` of processor time for each page and `memory` bytes in all."""
    check_size(data)
    # A subprocess and not multiprocessing: Celery's workers are daemons, which may not have children of that kind.
    command = [
        sys.executable,
        "-P",
        "-c",
        f"from {__name__} import serve; serve()",
        quote(storable(name[-200:])),
        str(seconds),
        str(memory),
    ]
    search_path = [str(Path(__file__).parents[2]), *filter(None, [os.environ.get("PYTHONPATH")])]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(search_path), "OPENBLAS_NUM_THREADS": "1"}
    try:
        child = subprocess.run(command, input=data, capture_output=True, env=environment, timeout=limits.SECONDS_A_FILE)
    except subprocess.TimeoutExpired as error:
        raise refusal("too_slow") from error
    if child.returncode == 0:
        return msgspec.msgpack.decode(child.stdout, type=Reading)
    if child.returncode == _REFUSED:
        raise UnreadableFileError(*msgspec.msgpack.decode(child.stdout, type=tuple[str, Bilingual]))
    if child.returncode == -signal.SIGPROF:
        raise refusal("too_slow")
    report = child.stderr.decode(errors="replace")[-4000:]
    exhausted = child.returncode == -signal.SIGKILL or any(sign in report for sign in ("MemoryError", "alloc"))
    raise refusal("out_of_memory" if exhausted else "crashed") from RuntimeError(report)


def _child(name: str, seconds: float, memory: int) -> int:
    # Libraries print warnings, which must not get into the reply.
    reply = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))

    def wind_alarm() -> None:
        """It counts processor time, so a busy machine fails no file. With no handler, it ends even a library's loop."""
        signal.setitimer(signal.ITIMER_PROF, seconds)

    gc.set_threshold(100_000)  # a page is tens of thousands of short-lived objects
    wind_alarm()
    with reply:
        try:
            reply.write(msgspec.msgpack.encode(read_file(sys.stdin.buffer.read(), name, wind_alarm)))
        except UnreadableFileError as error:
            reply.write(msgspec.msgpack.encode((error.code, error.message)))
            return _REFUSED
    return 0


def serve() -> None:
    """The child's entry point."""
    sys.exit(_child(unquote(sys.argv[1]), float(sys.argv[2]), int(sys.argv[3])))
