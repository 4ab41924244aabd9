from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.access import ADMINS, ProjectRequest, project_page
from accounts.keys import valid_keys
from accounts.models import Scope
from grounding.gateway.chat.catalogue import PINNED_MODEL
from grounding.gateway.pins import pin_key, sealed_snapshots


@project_page(ADMINS)
def gateway_page(request: ProjectRequest) -> HttpResponse:
    keys = valid_keys().filter(project=request.project, scopes__overlap=[Scope.VERIFY, Scope.AUDIT])
    context = {
        "base_url": f"{settings.HCP_URL}/api/v1",
        "pinned_model": PINNED_MODEL,
        "keys": keys.select_related("pin__snapshot", "shadow").order_by("pk"),
        "snapshots": list(sealed_snapshots(request.project)),
    }
    return render(request, "gateway/gateway.html", context)


@project_page(ADMINS)
@require_POST
def pin(request: ProjectRequest, key_id: int) -> HttpResponse:
    key = get_object_or_404(request.project.keys, pk=key_id)
    snapshot_id = request.POST.get("snapshot") or None
    pin_key(key, snapshot_id, actor=request.user)
    done = _("“%(key)s” now uses snapshot %(snapshot)s.") if snapshot_id else _("“%(key)s” is no longer pinned.")
    messages.success(request, done % {"key": key, "snapshot": snapshot_id})
    return redirect("gateway", request.project.slug)


urlpatterns = [
    path("gateway/", gateway_page, name="gateway"),
    path("gateway/keys/<int:key_id>/pin/", pin, name="key-pin"),
]
