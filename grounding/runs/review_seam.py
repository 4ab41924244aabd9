"""The one seam through which grounding reaches review, which sits above it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from importlib import import_module
from typing import Protocol, cast
from uuid import UUID

from django.conf import settings
from django.dispatch import Signal

from grounding.models import Run
from grounding.runs.drafts import Draft
from grounding.verifier.verdict import Verdict

# Sent inside the change, with a `run` and an `event` that does not end it: run.held, run.partly_released,
# run.outdated or run.restored.
run_notified = Signal()


@dataclass(frozen=True)
class ReviewSummary:
    level: str
    due_at: datetime
    url: str
    signatures_required: int


@dataclass(frozen=True)
class Forecast:
    level: str
    signatures_required: int
    task: str  # the same for runs that would share one


class Desk(Protocol):
    def admit(self, run: Run) -> None:
        """Raise RefusedError to turn a new run away. Called in the transaction that creates it."""

    def recall(self, run: Run, draft: Draft, verdict: Verdict) -> tuple[Verdict, list[str]]:
        """Prove the claims that reviewers have signed before, and name the doubts that are left for `open_review`.

        Called in the first verdict's transaction.
        """

    def forecast(self, run: Run) -> Forecast:
        """Say what `open_review` would ask for, and change nothing."""

    def open_review(self, run: Run, doubts: list[str]) -> None:
        """Take on a held run. Called in its verdict's transaction."""

    def announce(self, run: Run) -> None:
        """Learn that a run was released, rejected, withdrawn, failed or found no evidence, in that transaction."""

    def summaries(self, runs: Sequence[Run]) -> dict[UUID, ReviewSummary]:
        """Describe the open task of each run that has one."""


def desk() -> Desk:
    return cast(Desk, import_module(settings.HCP_REVIEW_DESK))
