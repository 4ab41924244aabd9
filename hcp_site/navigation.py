"""The side menu."""

from typing import Any, NamedTuple

from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from accounts.access import ADMINS, EVERYONE, WORKERS
from accounts.models import Membership, Role


class Entry(NamedTuple):
    label: StrOrPromise
    page: str
    roles: tuple[Role, ...] = EVERYONE


MENU = [
    (
        _("Review"),
        [
            Entry(_("Queue"), "queue"),
            Entry(_("Runs"), "runs"),
            Entry(_("Incidents"), "incidents"),
            Entry(_("Reports"), "reports"),
            Entry(_("Coach"), "coach"),
        ],
    ),
    (
        _("Check"),
        [
            Entry(_("Try it"), "try", WORKERS),
            Entry(_("Check a document"), "checks", WORKERS),
            Entry(_("Ask"), "ask", WORKERS),
            Entry(_("Extract"), "extractions"),
            Entry(_("Templates"), "templates", (Role.COUNSEL, Role.PARTNER, Role.ADMIN)),
            Entry(_("Shadow mode"), "shadow"),
        ],
    ),
    (
        _("Evidence"),
        [
            Entry(_("Documents"), "documents"),
            Entry(_("Snapshots"), "snapshots"),
            Entry(_("Affected answers"), "impact", (Role.ADMIN, Role.AUDITOR, Role.PARTNER, Role.COUNSEL)),
            Entry(_("Audit log"), "audit-log", (Role.ADMIN, Role.AUDITOR, Role.PARTNER)),
        ],
    ),
    (
        _("Administration"),
        [
            Entry(_("Sources"), "sources", ADMINS),
            Entry(_("Policy"), "policy", (Role.ADMIN, Role.ENGINEER, Role.AUDITOR)),
            Entry(_("Provers"), "prover", (Role.ADMIN, Role.ENGINEER, Role.AUDITOR)),
            Entry(_("Review settings"), "review-settings", ADMINS),
            Entry(_("Jira"), "jira", ADMINS),
            Entry(_("Webhooks"), "webhooks", ADMINS),
            Entry(_("Members"), "members", ADMINS),
            Entry(_("API keys"), "keys", ADMINS),
            Entry(_("Gateway"), "gateway", ADMINS),
        ],
    ),
]


def navigation(request: HttpRequest) -> dict[str, Any]:
    membership: Membership | None = getattr(request, "membership", None)
    if membership is None:
        return {}
    # A callable, so that fragments without a menu do not pay for one.
    return {
        "project": membership.project,
        "membership": membership,
        "menu": lambda: _menu(request, membership),
    }


def _menu(request: HttpRequest, membership: Membership) -> list[tuple[StrOrPromise, list[dict[str, Any]]]]:
    def link(entry: Entry) -> dict[str, Any]:
        url = reverse(entry.page, args=[membership.project.slug])
        return {"label": entry.label, "url": url, "current": request.path.startswith(url)}

    return [
        (title, links)
        for title, entries in MENU
        if (links := [link(entry) for entry in entries if membership.has(*entry.roles)])
    ]
