"""How far an import has got."""

from datetime import timedelta
from itertools import pairwise, takewhile
from typing import NamedTuple

from accounts.models import Project
from ingestion.models import DocumentStatus

# Files count as one import while each arrives within this time of the one before.
LONGEST_PAUSE = timedelta(minutes=1)


class Progress(NamedTuple):
    read: int
    total: int


def import_progress(project: Project) -> Progress | None:
    """Of the import that the oldest unread file belongs to, and all that came later. None if nothing waits."""
    arrivals = project.documents.values_list("created_at", flat=True)
    if not (unread := sorted(arrivals.filter(status=DocumentStatus.READING))):
        return None
    earlier = arrivals.filter(created_at__lt=unread[0]).order_by("-created_at")
    unbroken = takewhile(lambda pair: pair[0] - pair[1] <= LONGEST_PAUSE, pairwise([unread[0], *earlier]))
    total = len(list(unbroken)) + arrivals.filter(created_at__gte=unread[0]).count()
    return Progress(total - len(unread), total)
