"""Telling people, in the page and by email."""

import logging
from collections.abc import Iterable
from dataclasses import asdict
from datetime import timedelta

from django.conf import settings
from django.core.mail import send_mail
from django.utils import timezone

from accounts.models import Membership, Role, User
from core import jobs
from core.bilingual import Bilingual
from review.models import Notification

logger = logging.getLogger(__name__)

EMAIL_ATTEMPTS = 8
NOT_SENT = Bilingual("邮件未能发出。", "The email could not be sent.")


def notify(project_id: int, users: Iterable[User], message: Bilingual, path: str = "") -> None:
    """Call inside the change that it is about. `path` is a page of this site. Quote no answer or document."""
    for user in set(users):
        notification = Notification(project_id=project_id, user=user, message=asdict(message), path=path)
        if not user.email:
            notification.wake_at = None
        notification.save()
        if user.email:
            notification.wake_worker()


def notify_admins(project_id: int, message: Bilingual, path: str = "") -> None:
    notify(project_id, people_with(project_id, Role.ADMIN), message, path)


def mark_read(project_id: int, user: User, path: str) -> None:
    """Whoever opens a page has no more need to be sent there."""
    Notification.objects.filter(project=project_id, user=user, path=path, read_at=None).update(read_at=timezone.now())


def people_with(project_id: int, *roles: Role) -> list[User]:
    members = Membership.objects.filter(project=project_id, roles__overlap=list(roles), user__is_active=True)
    return [member.user for member in members.select_related("user")]


def email_notification(notification_id: str) -> None:
    with jobs.leased(Notification, notification_id) as notification:
        if notification is None:
            return
        try:
            _send(notification)
        except OSError as error:
            logger.warning("Could not email notification %s: %s", notification.pk, error)
            _retry(notification)
        else:
            notification.finish()


def _send(notification: Notification) -> None:
    zh, en = notification.message["zh"], notification.message["en"]
    subject = " ".join(f"[HCP · {notification.project}] {zh}".split())[:200]
    body = f"{zh}\n{en}\n\n{settings.HCP_URL}{notification.path}\n"
    send_mail(subject, body, None, [notification.user.email])


def _retry(notification: Notification) -> None:
    if notification.attempts >= EMAIL_ATTEMPTS:
        notification.finish(("not_sent", NOT_SENT))
    else:
        later = timezone.now() + timedelta(minutes=2**notification.attempts)
        notification.put_off(later)
