"""The one seam through which grounding reaches review, which sits above it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from importlib import import_module
from typing import Protocol, cast
from uuid import UUID

from django.conf import settings

from grounding.models import Run


@dataclass(frozen=True)
class ReviewSummary:
    level: str
    due_at: datetime
    url: str
    signatures_required: int


class Desk(Protocol):
    def admit(self, run: Run) -> None:
        """Raise RefusedError to turn a new run away. Called in the transaction that creates it."""

    def open_review(self, run: Run) -> None:
        """Take on a held run. Called in its verdict's transaction."""

    def announce(self, run: Run) -> None:
        """Learn that a run was released, rejected, withdrawn, failed or found no evidence, in that transaction."""

    def summaries(self, runs: Sequence[Run]) -> dict[UUID, ReviewSummary]:
        """Describe the open task of each run that has one."""


def desk() -> Desk:
    return cast(Desk, import_module(settings.HCP_REVIEW_DESK))
