"""Links with which someone chooses a password. Each works once, for three days, or until it is cancelled."""

import logging

from allauth.account.utils import user_pk_to_url_str
from django.conf import settings
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.core.mail import send_mail
from django.db.models import F
from django.urls import reverse
from django.utils.translation import gettext as _

from accounts.models import Project, User

logger = logging.getLogger(__name__)


class Tokens(PasswordResetTokenGenerator):
    def _make_hash_value(self, user: User, timestamp: int) -> str:
        # Until a link is cancelled, this is what allauth hashes for an account with one address.
        return f"{super()._make_hash_value(user, timestamp)}{user.email}{user.links_cancelled or ''}"


def cancel_links(user: User) -> None:
    User.objects.filter(pk=user.pk).update(links_cancelled=F("links_cancelled") + 1)
    user.refresh_from_db(fields=["links_cancelled"])


def new_link(user: User) -> str:
    """Earlier links stop working."""
    cancel_links(user)
    arguments = {"uidb36": user_pk_to_url_str(user), "key": Tokens().make_token(user)}
    return f"{settings.HCP_URL}{reverse('account_reset_password_from_key', kwargs=arguments)}"


def has_mail() -> bool:
    return not settings.EMAIL_BACKEND.endswith("dummy.EmailBackend")


def mail_link(project: Project, user: User, link: str) -> bool:
    """Returns whether the mail server took the message."""
    if user.is_invited:
        subject = _("Your invitation to HCP")
        body = _("You have been added to %(project)s as %(username)s. Choose your password here:\n\n%(link)s")
    else:
        subject = _("Choose a new password for HCP")
        body = _("An admin of %(project)s has made a link for %(username)s to choose a new password:\n\n%(link)s")
    try:
        send_mail(
            subject, body % {"project": project.name, "username": user.username, "link": link}, None, [user.email]
        )
    except OSError:
        logger.exception("A password link could not be mailed")
        return False
    return True
