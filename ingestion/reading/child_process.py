"""Reads a file in a child process, so that no file can hang, exhaust or crash the caller.

Starting Python takes far longer than reading a short contract. So a warm process stays behind, and forks a fresh
child for each file. It never sees a file itself, so nothing of one file is left for the next.
"""

import gc
import os
import resource
import signal
import subprocess
import sys
import tempfile
from collections import defaultdict, deque
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe
from pathlib import Path

import msgspec

from core.bilingual import Bilingual
from core.characters import storable
from ingestion.reading import limits
from ingestion.reading.files import read_file
from ingestion.reading.messages import refusal
from ingestion.reading.types import Reading, UnreadableFileError

# A reading, or the code and message of a refusal.
_Reply = Reading | tuple[str, Bilingual]
# Reading this loads the libraries and compiles the patterns that nearly every file needs.
_SAMPLE = "合同\n甲方（出租人）：某公司\n第一条 租金\n（一）每月十元。\n第二条 Rent is due.\n"
_REPORT_BYTES = 4000


class _Reader:
    """The warm process, as its caller sees it. It ends with the first child that does not answer."""

    def __init__(self) -> None:
        self._pipe, theirs = Pipe()
        self._report = tempfile.TemporaryFile()  # noqa: SIM115
        search_path = [str(Path(__file__).parents[2]), *filter(None, [os.environ.get("PYTHONPATH")])]
        # A subprocess and not multiprocessing: Celery's workers are daemons, which may have no children of that kind.
        with theirs:
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-c", f"from {__name__} import serve; serve({theirs.fileno()})"],
                stdin=subprocess.DEVNULL,
                stdout=self._report,
                stderr=self._report,
                pass_fds=[theirs.fileno()],
                env=os.environ | {"PYTHONPATH": os.pathsep.join(search_path), "OPENBLAS_NUM_THREADS": "1"},
            )

    def read(self, data: bytes, name: str, seconds: float, memory: int) -> _Reply:
        try:
            self._pipe.send_bytes(msgspec.msgpack.encode((name, seconds, memory)))
            self._pipe.send_bytes(data)
            reply: _Reply = msgspec.msgpack.decode(self._pipe.recv_bytes(), type=_Reply)
        except (EOFError, OSError):
            raise self._failure() from RuntimeError(self._last_words())
        # Libraries print warnings, which may quote the file.
        self._report.seek(0)
        self._report.truncate()
        return reply

    def _failure(self) -> UnreadableFileError:
        ended_by = self.process.wait()
        if ended_by in (signal.SIGPROF, signal.SIGALRM):
            return refusal("too_slow")
        exhausted = ended_by == signal.SIGKILL or any(sign in self._last_words() for sign in ("MemoryError", "alloc"))
        return refusal("out_of_memory" if exhausted else "crashed")

    def _last_words(self) -> str:
        self._report.seek(0)
        return self._report.read()[-_REPORT_BYTES:].decode(errors="replace")


# By the caller's process id, since a forked worker must not share its parent's.
_idle: defaultdict[int, deque[_Reader]] = defaultdict(deque)


def read_file_limited(
    data: bytes, name: str, *, seconds: float = limits.SECONDS_A_STEP, memory: int = limits.MEMORY_BYTES
) -> Reading:
    """`read_file`, with `seconds` of processor time for each page and `memory` bytes in all."""
    limits.check_size(data)
    reader = _take_reader()
    reply = reader.read(data, storable(name[-200:]), seconds, memory)
    _idle[os.getpid()].append(reader)
    if isinstance(reply, tuple):
        raise UnreadableFileError(*reply)
    return reply


def _take_reader() -> _Reader:
    with suppress(IndexError):
        if (reader := _idle[os.getpid()].pop()).process.poll() is None:
            return reader
    return _Reader()


def serve(descriptor: int) -> None:
    """The warm process. Its exit status is the signal that ended the last child, if one did."""
    pipe = Connection(descriptor)
    read_file(_SAMPLE.encode(), "sample.txt")
    gc.freeze()
    gc.set_threshold(100_000)  # a page is tens of thousands of short-lived objects
    while child := os.fork():
        if status := os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]):
            sys.exit(max(-status, 1))
    _answer(pipe)
    os._exit(0)


def _answer(pipe: Connection) -> None:
    name, seconds, memory = msgspec.msgpack.decode(pipe.recv_bytes())
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))

    def wind_alarm() -> None:
        """It counts processor time, so a busy machine fails no file. With no handler, it ends even a library's loop."""
        signal.setitimer(signal.ITIMER_PROF, seconds)

    signal.alarm(limits.SECONDS_A_FILE)
    wind_alarm()
    reply: _Reply
    try:
        reply = read_file(pipe.recv_bytes(), name, wind_alarm)
    except UnreadableFileError as error:
        reply = error.code, error.message
    # Once it has answered, it must end well: its caller is already counting on the next child.
    wind_alarm()
    pipe.send_bytes(msgspec.msgpack.encode(reply))
