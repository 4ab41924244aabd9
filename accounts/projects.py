"""Projects and their members."""

from collections.abc import Sequence

from django.db import transaction
from django.utils.crypto import get_random_string
from django.utils.translation import gettext as _

from accounts.models import Actor, Membership, Project, Role, User
from accounts.password_links import cancel_links
from core.changes import account_changed, changing
from core.errors import RefusedError


@transaction.atomic
def create_project(name: str, slug: str, *, actor: User) -> Project:
    project = Project.objects.create(name=name, slug=slug)
    account_changed.send(project, action="project.created", subject=project, actor=actor, data={})
    set_roles(project, actor, [Role.ADMIN], actor=actor)
    return project


def set_roles(project: Project, user: User, roles: Sequence[str], *, actor: Actor) -> None:
    """Add a member or change one. With no roles, the member leaves the project."""
    with changing(project.pk):
        if roles:
            Membership.objects.update_or_create(project=project, user=user, defaults={"roles": list(roles)})
        else:
            project.memberships.filter(user=user).delete()
            _end_invitation(user)
        if not project.memberships.filter(roles__contains=[Role.ADMIN]).exists():
            raise RefusedError("last_admin", _("A project needs at least one admin."))
        data = {"roles": sorted(map(str, roles))}
        account_changed.send(project, action="member.roles_set", subject=user, actor=actor, data=data)


def _end_invitation(user: User) -> None:
    cancel_links(user)
    # Whoever has a mistyped address could otherwise ask for a link, and open the account.
    User.objects.filter(pk=user.pk, last_login=None, is_superuser=False, memberships=None).update(email="")


def new_password() -> str:
    return get_random_string(16, "abcdefghjkmnpqrstuvwxyzABCDEFGHJKLMNPQRSTUVWXYZ23456789")
