"""What admins must hear about. Notifications sit above this app, so they are reached by signal."""

from django.dispatch import Signal
from django.urls import reverse

from accounts.models import Project
from core.bilingual import Bilingual

admins_alerted = Signal()


def alert_admins(
    project: Project, message: Bilingual, page: str, *arguments: object, fragment: str | None = None
) -> None:
    """Call inside the change that the message tells of."""
    admins_alerted.send(project, message=message, url=reverse(page, args=[project.slug, *arguments], fragment=fragment))
