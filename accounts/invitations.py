"""Bringing people into a project, and looking after their accounts."""

from collections.abc import Sequence

from allauth.socialaccount.models import SocialAccount
from django.utils.translation import gettext as _

from accounts.models import Actor, Membership, Project, Role, User
from accounts.password_links import cancel_links, new_link
from accounts.projects import new_password, set_roles
from core.changes import account_changed, changing
from core.errors import RefusedError


def invite(
    project: Project, username: str, roles: Sequence[str], *, actor: Actor, display_name: str = "", email: str = ""
) -> tuple[User, str]:
    """Make an account for a new person. Returns it, and the link with which they choose a password."""
    with changing(project.pk):
        user = _account_outside(project, username) or User()
        # A cancelled invitation leaves an account that nobody has opened, and its name is free again.
        if user.pk and not (user.is_invited and not user.memberships.exists()):
            raise RefusedError(
                "username_taken",
                _("Another account has this username. Choose another, or tick the box if it is this person's."),
            )
        check_email_is_free(email, user)
        user.username, user.display_name, user.email = username, display_name, email.lower()
        user.set_password(new_password())
        user.save()
        set_roles(project, user, roles, actor=actor)
        return user, new_link(user)


def admit(project: Project, username: str, roles: Sequence[str], *, actor: Actor, email: str = "") -> User:
    """Add someone who already has an account. They keep their password, and no admin gets a link to it."""
    with changing(project.pk):
        user = _account_outside(project, username)
        if user is None or email.lower() not in ("", user.email):
            raise RefusedError("no_account", _("No account has this username and email address."))
        set_roles(project, user, roles, actor=actor)
    return user


def correct_account(member: Membership, *, actor: User, display_name: str, email: str) -> None:
    """A new address ends the links that were sent to the old one, and single sign-on through it."""
    with changing(member.project_id):
        user = _managed_account(member, actor)
        check_email_is_free(email, user)
        if user.email != email.lower():
            cancel_links(user)
            SocialAccount.objects.filter(user=user).delete()
        user.display_name, user.email = display_name, email.lower()
        user.save(update_fields=["display_name", "email"])
        account_changed.send(member.project, action="member.corrected", subject=user, actor=actor, data={})


def issue_link(member: Membership, *, actor: User) -> str:
    """A new link for a member whose invitation or password is lost."""
    with changing(member.project_id):
        user = _managed_account(member, actor)
        account_changed.send(member.project, action="member.link_issued", subject=user, actor=actor, data={})
        return new_link(user)


def may_manage(admin: User, user: User) -> bool:
    """A link or an address opens the whole account, so the admin must already run everything that it reaches."""
    own = admin.memberships.filter(roles__contains=[Role.ADMIN]).values("project")
    return admin.is_superuser or not (user.is_superuser or user.memberships.exclude(project__in=own).exists())


def check_email_is_free(email: str, user: User) -> None:
    if email and User.objects.filter(email__iexact=email).exclude(pk=user.pk).exists():
        raise RefusedError("email_taken", _("Another account has this email address."))


def _account_outside(project: Project, username: str) -> User | None:
    user = User.objects.filter(username__iexact=User.normalize_username(username)).first()
    if user and user.memberships.filter(project=project).exists():
        message = _("%(username)s is already a member. Change their roles, or make a new link, in the list above.")
        raise RefusedError("already_a_member", message % {"username": user.username})
    return user


def _managed_account(member: Membership, admin: User) -> User:
    user = User.objects.get(pk=member.user_id)
    if not may_manage(admin, user):
        raise RefusedError(
            "shared_account", _("This account reaches beyond your projects. Ask the installation's admin to do this.")
        )
    return user
