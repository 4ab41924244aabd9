"""Whether a model has earned the right to release. Results are files in HCP_HOME, so that no server is needed."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import msgspec
from django.conf import settings

from grounding.proving.exam import ExamResult, take_exam
from grounding.verifier.provers.llm.prover import LlmProver
from inference.llm import LlmError

logger = logging.getLogger(__name__)

# An exam that the server left unfinished is not set again for every answer.
PAUSE_SECONDS = 60

_sitting = threading.Lock()
_unfinished_at: dict[str, float] = {}


def admit(prover: LlmProver) -> ExamResult:
    """Slow. Sets the exam and keeps its result. Raises LlmError if the server does not see it through."""
    result = take_exam(prover.counting_afresh())
    try:
        settings.HCP_HOME.create()
        settings.HCP_HOME.folder("admissions")
        settings.HCP_HOME.write_private(f"admissions/{result.identity}.json", msgspec.json.encode(result).decode())
    except OSError as error:
        logger.warning("The exam's result could not be kept: %s", error)
    return result


def admission_of(prover: LlmProver) -> ExamResult | None:
    """The kept result or, on first use, a new one. None while the server does not see the exam through."""
    with _sitting:
        if kept := kept_result(prover.identity):
            return kept
        if time.monotonic() < _unfinished_at.get(prover.identity, -PAUSE_SECONDS) + PAUSE_SECONDS:
            return None
        try:
            return admit(prover)
        except LlmError as error:
            logger.warning("The prover's exam is unfinished: %s", error)
            _unfinished_at[prover.identity] = time.monotonic()
            return None


def kept_result(identity: str) -> ExamResult | None:
    return next(kept_results(identity), None)


def kept_results(identity: str = "*") -> Iterator[ExamResult]:
    folder: Path = settings.HCP_HOME.root / "admissions"
    for path in folder.glob(f"{identity}.json"):
        with suppress(OSError, msgspec.DecodeError):
            yield msgspec.json.decode(path.read_bytes(), type=ExamResult)
