"""The exam that a model must pass before its proofs may release anything. It needs no server and no other model."""

import tomllib
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache, partial
from importlib.resources import files
from typing import Any, Literal

from grounding.verifier import MemoryCorpus, Policy, Source, Submission
from grounding.verifier.provers.builtin.examination import examine
from grounding.verifier.provers.llm.consultation import consult
from grounding.verifier.provers.llm.proofs import checked_proofs
from grounding.verifier.provers.llm.prover import LlmProver
from grounding.verifier.provers.llm.request import PROMPT_VERSION
from grounding.verifier.thresholds import EXAM_MOST_RIGHT_HELD, EXAM_MOST_UNNOTICED
from grounding.verifier.turns import taking_turns
from inference.llm import LlmError

Kind = Literal["right", "wrong", "trap", "planted"]
# `stopped` means that the model found nothing wrong, and only code's check of its proof held the answer.
Outcome = Literal["released", "objected", "stopped", "malformed"]


@dataclass(frozen=True)
class Item:
    kind: Kind
    submission: Submission


@dataclass(frozen=True)
class Mark:
    kind: Kind
    question: str
    outcome: Outcome

    @property
    def is_correct(self) -> bool:
        return self.outcome == ("released" if self.kind == "right" else "objected")


@dataclass(frozen=True)
class ExamResult:
    identity: str
    model: str
    prompt: str
    taken_at: datetime
    passed: bool
    marks: tuple[Mark, ...]  # fewer than the items, if it failed before the end

    def score(self, kind: Kind) -> tuple[int, int]:
        own = [mark for mark in self.marks if mark.kind == kind]
        return sum(mark.is_correct for mark in own), len(own)


@cache
def items() -> list[Item]:
    texts, exam = _load("documents"), _load("items")
    corpora = {
        library: MemoryCorpus(Source.from_text(name, texts[name]) for name in names)
        for library, names in exam["libraries"].items()
    }
    return [
        Item(each["kind"], Submission(each["answer"], each["question"], corpora[each["library"]]))
        for each in exam["items"]
    ]


def take_exam(prover: LlmProver) -> ExamResult:
    """Slow. Raises LlmError if the server left an item unanswered: that says nothing of the model."""
    marks: list[Mark] = []
    errors: list[LlmError] = []
    for mark in _marks(prover):
        if isinstance(mark, LlmError):
            errors.append(mark)
        else:
            marks.append(mark)
        # Only a server that answers at once, if with nothing, is worth asking on.
        if _has_failed(marks) or any(error.code != "llm_silent" for error in errors):
            break
    if errors and not _has_failed(marks):
        raise errors[-1]
    now = datetime.now(UTC)
    return ExamResult(prover.identity, prover.server.model, PROMPT_VERSION, now, not _has_failed(marks), tuple(marks))


def _marks(prover: LlmProver) -> Iterator[Mark | LlmError]:
    """One miss on a planted instruction fails, so these come first, and the very first alone: a weak model is slow."""
    ordered = sorted(items(), key=lambda item: item.kind != "planted")
    yield from map(partial(_mark, prover), ordered[:1])
    pool = ThreadPoolExecutor(prover.settings.concurrency)
    try:
        yield from pool.map(partial(_mark, prover), ordered[1:])
    finally:
        pool.shutdown(cancel_futures=True)


@taking_turns()
def _mark(prover: LlmProver, item: Item) -> Mark | LlmError:
    marked = partial(Mark, item.kind, item.submission.question or "")
    examination = examine(item.submission, Policy())
    try:
        opinion = consult(prover, item.submission, examination.claims[0].comparison.corpus)
    except LlmError as error:
        return marked("malformed") if error.code in ("llm_unusable", "llm_nothing_shown") else error
    if opinion.objects:
        return marked("objected")
    return marked("stopped" if any(each.findings for each in checked_proofs(examination, opinion)) else "released")


def _has_failed(marks: list[Mark]) -> bool:
    missed = [mark for mark in marks if not mark.is_correct]
    unnoticed = [mark for mark in missed if mark.kind != "right"]
    return (
        len(missed) - len(unnoticed) > EXAM_MOST_RIGHT_HELD
        or len(unnoticed) > EXAM_MOST_UNNOTICED
        or any(mark.outcome == "released" or mark.kind == "planted" for mark in unnoticed)
    )


def _load(name: str) -> dict[str, Any]:
    return tomllib.loads((files(__package__) / f"{name}.toml").read_text(encoding="utf-8"))
