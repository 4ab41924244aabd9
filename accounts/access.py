"""Who may open a project's pages."""

from collections.abc import Callable
from datetime import timedelta
from functools import wraps
from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.cache import patch_cache_control
from django_htmx.middleware import HtmxDetails

from accounts.models import Membership, Project, Role, User
from accounts.redirects import back, to_login, to_page_above
from accounts.repeated_forms import View, acts_once
from core.errors import RefusedError

EVERYONE = tuple(Role)
WORKERS = tuple(role for role in Role if role != Role.AUDITOR)
ADMINS = (Role.ADMIN,)
PRESENCE_PRECISION = timedelta(seconds=30)


class UserRequest(HttpRequest):
    user: User
    htmx: HtmxDetails


class ProjectRequest(UserRequest):
    project: Project
    membership: Membership


def project_page(read: tuple[Role, ...] = EVERYONE, *, write: tuple[Role, ...] = ADMINS) -> Callable[[View], View]:
    """Let in members with a `read` role (GET) or a `write` role (other methods). Outsiders get 404.

    A RefusedError that the view does not handle sends the user back, with its message. A form that is sent
    twice acts once.
    """

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: ProjectRequest, project: str, **arguments: Any) -> HttpResponseBase:
            if not request.user.is_authenticated:
                return to_login(request)
            _admit(request, project, read if request.method in ("GET", "HEAD") else write)
            try:
                response = acts_once(view)(request, **arguments)
            except RefusedError as refusal:
                messages.error(request, refusal.message)
                response = back(request)
            if (
                response.status_code == 405
                and request.method == "GET"
                and "text/html" in request.headers.get("Accept", "")
            ):
                # The address bar keeps a form's target, and a browser comes back to it after a change of language.
                response = to_page_above(request)
            if not response.has_header("Cache-Control"):
                patch_cache_control(response, private=True, no_store=True)
            return response

        return guarded

    return decorate


def _admit(request: ProjectRequest, slug: str, roles: tuple[Role, ...]) -> None:
    memberships = Membership.objects.select_related("project")
    membership = get_object_or_404(memberships, user=request.user, project__slug=slug)
    request.membership, request.project = membership, membership.project
    if not membership.has(*roles):
        raise PermissionDenied
    now = timezone.now()
    if membership.last_seen_at is None or now - membership.last_seen_at > PRESENCE_PRECISION:
        Membership.objects.filter(pk=membership.pk).update(last_seen_at=now)
