"""Bringing people into a project."""

from collections.abc import Sequence

from allauth.account.forms import default_token_generator
from allauth.account.utils import user_pk_to_url_str
from django.conf import settings
from django.core.mail import send_mail
from django.db import transaction
from django.urls import reverse
from django.utils.translation import gettext as _

from accounts.models import Actor, Project, User
from accounts.projects import new_password, set_roles
from core.changes import changing
from core.errors import RefusedError


def invite(
    project: Project, username: str, roles: Sequence[str], *, actor: Actor, display_name: str = "", email: str = ""
) -> str | None:
    """Add someone to the project. If they have yet to sign in, return a link with which they choose a password."""
    email = email.lower()
    with changing(project.pk):
        user = User.objects.filter(username__iexact=username).first()
        if user is None:
            if email and User.objects.filter(email=email).exists():
                raise RefusedError("email_taken", _("Another account has this email address."))
            user = User.objects.create_user(username, email, new_password(), display_name=display_name)
        # The link opens the account, so no admin gets one for an account that is in use, or is another project's.
        is_newcomer = not (user.last_login or user.is_superuser or user.memberships.exclude(project=project).exists())
        set_roles(project, user, roles, actor=actor)
        if not is_newcomer:
            return None
        arguments = {"uidb36": user_pk_to_url_str(user), "key": default_token_generator.make_token(user)}
        link = settings.HCP_URL + reverse("account_reset_password_from_key", kwargs=arguments)
        if user.email:
            transaction.on_commit(lambda: _send(project, user, link), robust=True)
    return link


def _send(project: Project, user: User, link: str) -> None:
    body = _("You have been added to %(project)s as %(username)s. Choose your password here:\n\n%(link)s")
    values = {"project": project.name, "username": user.username, "link": link}
    send_mail(_("Your invitation to HCP"), body % values, None, [user.email])
