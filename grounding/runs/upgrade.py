"""Bringing stored runs up to date where that takes audit events, which a migration cannot write."""

from collections.abc import Sequence

from django.db.migrations import Migration

from grounding.models import Run, RunStatus
from grounding.runs.outcomes import release_proven_part


def release_proven_fields(applied: Sequence[tuple[Migration, bool]]) -> None:
    """Held runs used to serve their proven fields with no release. Their apps keep them by getting one now."""
    if any(migration.name == "0005_known_answers" for migration, _backwards in applied):
        held = Run.objects.filter(status=RunStatus.PENDING_REVIEW, release=None)
        for run in held.filter(verdict__content__fields__contains=[{"passed": True}]).iterator(200):
            release_proven_part(run)
