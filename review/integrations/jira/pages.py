from typing import Any

from django.conf import settings
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.access import ADMINS, ProjectRequest, project_page
from review.integrations.jira import tickets
from review.integrations.jira.checking import check_connection
from review.integrations.jira.connections import new_hook_secret, save_connection
from review.integrations.jira.forms import ConnectionForm, MappingFormSet
from review.integrations.jira.models import FAILED, Connection

PAGE_SIZE = 25
UNDELIVERED = Q(wake_at__isnull=False) | FAILED


def load_connection(request: ProjectRequest) -> Connection:
    return get_object_or_404(Connection, pk=request.project.pk)


@project_page(ADMINS)
def jira_page(request: ProjectRequest) -> HttpResponse:
    if request.method != "POST":
        return _page(request)
    connection = Connection.objects.filter(pk=request.project.pk).first() or Connection(project=request.project)
    form, mapping = ConnectionForm(request.POST, instance=connection), MappingFormSet(request.POST)
    if not all([form.is_valid(), mapping.is_valid()]):
        return _page(request, form=form, mapping=mapping)
    connection.mapping = [row.cleaned_data for row in mapping if row.cleaned_data.get("field")]
    save_connection(connection, form.cleaned_data["new_token"], actor=request.user)
    messages.success(request, _("Saved."))
    if "test" in request.POST:
        for level, text in check_connection(connection):
            messages.add_message(request, level, text)
    return redirect("jira", request.project.slug)


def _page(request: ProjectRequest, **shown: Any) -> HttpResponse:
    connection = Connection.objects.filter(pk=request.project.pk).first()
    context: dict[str, Any] = {
        "connection": connection,
        "form": ConnectionForm(instance=connection),
        "mapping": MappingFormSet(initial=connection.mapping if connection else None),
    }
    if connection:
        rows = tickets.tickets_of(connection)
        undelivered = rows.filter(UNDELIVERED).select_related("incident").order_by("pk")
        context |= {
            "counts": rows.aggregate(
                created=Count("pk", filter=~Q(issue_id="")),
                waiting=Count("pk", filter=Q(wake_at__isnull=False)),
                failed=Count("pk", filter=FAILED),
            ),
            "backlog": tickets.backlog(connection).count(),
            "page": Paginator(undelivered, PAGE_SIZE).get_page(request.GET.get("page")),
            "hook_url": settings.HCP_URL + reverse("jira-hook", args=[connection.hook_id]),
        }
    return render(request, "jira/jira.html", context | shown)


@project_page(ADMINS)
@require_POST
def make_hook_secret(request: ProjectRequest) -> HttpResponse:
    return _page(request, secret=new_hook_secret(load_connection(request), actor=request.user))


@project_page(ADMINS)
@require_POST
def send_backlog(request: ProjectRequest) -> HttpResponse:
    count = tickets.send_backlog(load_connection(request), actor=request.user)
    messages.success(request, _("Queued for sending: %d.") % count)
    return redirect("jira", request.project.slug)


@project_page(ADMINS)
@require_POST
def retry(request: ProjectRequest, ticket_id: int | None = None) -> HttpResponse:
    """One ticket, or all that are in trouble."""
    connection = load_connection(request)
    chosen = tickets.tickets_of(connection).filter(Q(pk=ticket_id) if ticket_id else Q(error__isnull=False))
    messages.success(request, _("Queued for sending: %d.") % tickets.retry(connection, chosen, actor=request.user))
    return redirect("jira", request.project.slug)
