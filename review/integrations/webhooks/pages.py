from uuid import UUID

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from accounts.access import ADMINS, ProjectRequest, project_page
from core.outbound import validate_url
from review.integrations.webhooks import endpoints, outbox
from review.integrations.webhooks.models import AT_FIRST_VERDICT, UNDELIVERED, Attempt, Delivery, Endpoint, Event

PAGE_SIZE = 50
TEST_WAIT_SECONDS = 3


class NewEndpointForm(forms.Form):
    url = forms.CharField(label=_("Address"), validators=[validate_url], widget=forms.URLInput)
    events = forms.MultipleChoiceField(
        label=_("Tell it when"),
        choices=Event,
        initial=[event.value for event in Event if event not in AT_FIRST_VERDICT],
        widget=forms.CheckboxSelectMultiple,
    )


class EndpointForm(NewEndpointForm):
    paused = forms.BooleanField(
        label=_("Paused"), required=False, help_text=_("Events are still logged, and can be replayed later.")
    )


def load_endpoint(request: ProjectRequest, endpoint_id: int) -> Endpoint:
    return get_object_or_404(request.project.endpoints, pk=endpoint_id)


@project_page(ADMINS)
def endpoint_list(request: ProjectRequest) -> HttpResponse:
    form, secret = NewEndpointForm(request.POST or None), ""
    if form.is_valid():
        _endpoint, secret = endpoints.add_endpoint(request.project, **form.cleaned_data, actor=request.user)
        form = NewEndpointForm()
    failed = Delivery.objects.filter(UNDELIVERED, endpoint__project=request.project)
    failures = dict(failed.values_list("endpoint").annotate(Count("pk")))
    rows = [(endpoint, failures.get(endpoint.pk, 0)) for endpoint in request.project.endpoints.order_by("pk")]
    return render(request, "webhooks/endpoints.html", {"form": form, "secret": secret, "endpoints": rows})


@project_page(ADMINS)
def endpoint_page(request: ProjectRequest, endpoint_id: int) -> HttpResponse:
    endpoint = load_endpoint(request, endpoint_id)
    form = EndpointForm(request.POST or None, initial=forms.model_to_dict(endpoint))
    if not form.is_valid():
        return _page(request, endpoint, form)
    endpoints.change_endpoint(endpoint, **form.cleaned_data, actor=request.user)
    messages.success(request, _("Saved."))
    return redirect("webhook", request.project.slug, endpoint.pk)


def _page(request: ProjectRequest, endpoint: Endpoint, form: EndpointForm, secret: str = "") -> HttpResponse:
    failed = endpoint.deliveries.filter(UNDELIVERED)
    shown = failed if "failed" in request.GET else endpoint.deliveries.all()
    page = Paginator(shown.order_by("-created_at").prefetch_related("log"), PAGE_SIZE).get_page(request.GET.get("page"))
    context = {"endpoint": endpoint, "form": form, "secret": secret, "page": page, "failures": failed.count()}
    return render(request, "webhooks/endpoint.html", context)


@project_page(ADMINS)
@require_POST
def rotate(request: ProjectRequest, endpoint_id: int) -> HttpResponse:
    endpoint = load_endpoint(request, endpoint_id)
    secret = endpoints.rotate_secret(endpoint, actor=request.user)
    return _page(request, endpoint, EndpointForm(initial=forms.model_to_dict(endpoint)), secret)


@project_page(ADMINS)
@require_POST
def remove(request: ProjectRequest, endpoint_id: int) -> HttpResponse:
    endpoints.remove_endpoint(load_endpoint(request, endpoint_id), actor=request.user)
    return redirect("webhooks", request.project.slug)


@project_page(ADMINS)
@require_POST
def send_test(request: ProjectRequest, endpoint_id: int) -> HttpResponse:
    outbox.send_test(load_endpoint(request, endpoint_id), actor=request.user).wait(TEST_WAIT_SECONDS)
    return redirect("webhook", request.project.slug, endpoint_id)


@project_page(ADMINS)
@require_POST
def replay(request: ProjectRequest, endpoint_id: int, delivery_id: UUID | None = None) -> HttpResponse:
    """One delivery, or all that are undelivered."""
    endpoint = load_endpoint(request, endpoint_id)
    chosen = _as_shown(endpoint, delivery_id, request.POST.get("attempts", ""))
    if count := outbox.replay(endpoint, chosen, actor=request.user):
        messages.success(request, _("Queued for sending: %d.") % count)
    else:
        messages.info(request, _("Nothing more was queued: it has been sent since, or is being sent."))
    return redirect("webhook", request.project.slug, endpoint_id)


def _as_shown(endpoint: Endpoint, delivery_id: UUID | None, attempts: str) -> QuerySet[Delivery]:
    """A delivered event goes again only from a page that showed all its attempts, and so not on a second press."""
    wanted = endpoint.deliveries.filter(pk=delivery_id) if delivery_id else endpoint.deliveries.all()
    is_current = delivery_id and attempts == str(Attempt.objects.filter(delivery=delivery_id).count())
    return wanted if is_current else wanted.filter(UNDELIVERED)
