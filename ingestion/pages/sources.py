"""The whitelist, and each source's pushes and pulls."""

from typing import Any

from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.access import ADMINS, ProjectRequest, project_page
from accounts.models import Scope
from audit.log import reference
from core.errors import RefusedError
from ingestion.models import Source
from ingestion.pages.source_forms import PullForm, PushForm, SourceForm
from ingestion.sources.sync_schedule import UNDER_WAY, request_sync
from ingestion.sources.whitelist import (
    add_source,
    allow_pushes,
    configure_pulls,
    rename_source,
    revoke_source,
    set_networks,
)

RECENT = 10


def _load_source(request: ProjectRequest, source_id: int) -> Source:
    return get_object_or_404(request.project.sources.select_related("key"), pk=source_id)


@project_page(ADMINS)
def source_list(request: ProjectRequest) -> HttpResponse:
    form = SourceForm(request.POST or None)
    if form.is_valid():
        source = add_source(request.project, form.cleaned_data["name"], actor=request.user)
        return redirect("source", request.project.slug, source.pk)
    sources = request.project.sources.select_related("key").annotate(document_count=Count("documents")).order_by("pk")
    return render(request, "ingestion/sources.html", {"form": form, "sources": sources})


@project_page(ADMINS)
def source_page(request: ProjectRequest, source_id: int) -> HttpResponse:
    source, secret = _load_source(request, source_id), None
    action = request.POST.get("action")
    push = PushForm(
        request.POST if action in ("key", "networks") else None,
        initial={
            "networks": "\n".join(source.allowed_networks),
            "may_seal": source.key and Scope.SEAL in source.key.scopes,
        },
    )
    pull = PullForm(request.POST if action == "pulls" else None, initial=_pull_settings(source))
    if push.is_valid() and action == "key":
        scopes = [Scope.INGEST, Scope.SEAL] if push.cleaned_data["may_seal"] else [Scope.INGEST]
        secret = allow_pushes(source, push.cleaned_data["networks"], actor=request.user, scopes=scopes)
    elif push.is_valid():
        set_networks(source, push.cleaned_data["networks"], actor=request.user)
        return _saved(request, source)
    elif pull.is_valid() and _save_pulls(request, source, pull):
        return _saved(request, source)
    context = {"source": source, "push": push, "pull": pull, "secret": secret, **_activity(source)}
    context |= {"address": request.META["REMOTE_ADDR"], "api_url": request.build_absolute_uri("/api/v1/documents/")}
    return render(request, "ingestion/source.html" + ("#syncs" if request.htmx else ""), context)


def _pull_settings(source: Source) -> dict[str, Any]:
    hosts = ", ".join(source.redirect_hosts)
    return {"urls": "\n".join(source.urls), "redirect_hosts": hosts, "every_hours": source.pull_every_hours}


def _save_pulls(request: ProjectRequest, source: Source, form: PullForm) -> bool:
    settings = dict(form.cleaned_data)
    if settings.pop("forget_credential"):
        settings["credential"] = settings["credential"] or ""
    try:
        configure_pulls(source, **settings, actor=request.user)
    except RefusedError as refusal:
        form.add_error("credential", refusal.message)
    return not form.errors


def _saved(request: ProjectRequest, source: Source) -> HttpResponse:
    messages.success(request, _("Saved."))
    return redirect("source", request.project.slug, source.pk)


def _activity(source: Source) -> dict[str, Any]:
    syncs = list(source.syncs.order_by("-pk")[:RECENT])
    subjects = Q(subject=reference(source)) | Q(subject=reference(source.key or source))
    refusals = source.project.events.filter(subjects, action__endswith=".refused").order_by("-sequence")[:RECENT]
    return {"syncs": syncs, "syncing": any(sync.status in UNDER_WAY for sync in syncs), "refusals": refusals}


@project_page(ADMINS)
@require_POST
def rename(request: ProjectRequest, source_id: int) -> HttpResponse:
    source, form = _load_source(request, source_id), SourceForm(request.POST)
    if not form.is_valid():
        raise RefusedError("invalid", str(form.errors["name"][0]), 400)
    rename_source(source, form.cleaned_data["name"], actor=request.user)
    return _saved(request, source)


@project_page(ADMINS)
@require_POST
def sync(request: ProjectRequest, source_id: int) -> HttpResponse:
    request_sync(_load_source(request, source_id), actor=request.user)
    return redirect("source", request.project.slug, source_id)


@project_page(ADMINS)
@require_POST
def revoke(request: ProjectRequest, source_id: int) -> HttpResponse:
    revoke_source(_load_source(request, source_id), actor=request.user)
    return redirect("source", request.project.slug, source_id)
