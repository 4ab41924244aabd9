"""Released answers whose grounds have lapsed, to check again or withdraw."""

from collections.abc import Iterable
from itertools import islice
from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from accounts.access import ProjectRequest, project_page
from accounts.models import Project
from compliance.impact import RELIED_ON, affected_runs, check_again, withdrawn_runs
from compliance.pages.bundle import EXPORTERS
from core.errors import RefusedError
from grounding.models import Run, Withdrawal
from grounding.runs.outcomes import withdraw_run
from ingestion.documents.amendments import amended_through
from ingestion.models import Document, SnapshotStatus
from ingestion.snapshots.sealing import load_snapshot

PAGE_SIZE = 100
MOST_LISTED = 2000


class FilterForm(forms.Form):
    document = forms.UUIDField(required=False)
    source = forms.IntegerField(required=False, min_value=1, max_value=2**62)


class ActionForm(forms.Form):
    runs = forms.ModelMultipleChoiceField(Run.objects.none())
    snapshot = forms.CharField(required=False)

    def __init__(self, project: Project, data: Any) -> None:
        super().__init__(data)
        self.fields["runs"].queryset = project.runs.all()  # type: ignore[attr-defined]


@project_page(EXPORTERS)
def impact(request: ProjectRequest) -> HttpResponse:
    if request.method == "POST":
        _act(request)
        return redirect(request.get_full_path())
    wanted, documents = FilterForm(request.GET), Document.objects.lapsed().filter(project=request.project)
    wanted.is_valid()
    if document := wanted.cleaned_data.get("document"):
        documents = documents.filter(pk__in=_fallen_with(request.project.documents.filter(pk=document)))
    if source := wanted.cleaned_data.get("source"):
        superseding = request.project.documents.filter(source=source, predecessors__isnull=False)
        documents = documents.filter(Q(source=source) | Q(pk__in=_fallen_with(superseding)))
    affected = list(islice(affected_runs(request.project, documents), MOST_LISTED))
    page = Paginator(affected, PAGE_SIZE).get_page(request.GET.get("page"))
    again = Run.objects.filter(repeats__in=[row.run for row in page]).order_by("created_at")
    latest = {run.repeats_id: run for run in again}
    context = {
        "page": page,
        "rows": [(row.run, row.reason, latest.get(row.run.pk)) for row in page],
        "withdrawn": Paginator(withdrawn_runs(request.project, documents), PAGE_SIZE).page(1),
        "checking": any(not run.is_finished for run in latest.values()),
        "is_filtered": document or source,
        "is_cut": len(affected) == MOST_LISTED,
        "snapshots": request.project.snapshots.filter(status=SnapshotStatus.SEALED).order_by("-created_at")[:100],
    }
    return render(request, "compliance/impact.html", context)


def _fallen_with(documents: Iterable[Document]) -> list[UUID]:
    """Answers seldom cite the very file that was withdrawn or added: they cite the versions and contract before it."""
    return [other.pk for document in documents for other in amended_through(document)]


def _act(request: ProjectRequest) -> None:
    form = ActionForm(request.project, request.POST)
    if not form.is_valid():
        raise RefusedError("nothing_chosen", _("Tick at least one answer."), 400)
    runs = list(form.cleaned_data["runs"].filter(RELIED_ON))
    if request.POST.get("action") == "withdraw":
        for run in runs:
            withdraw_run(run, actor=request.user, reason=Withdrawal.OUTDATED)
        messages.success(request, _("Answers withdrawn: %d.") % len(runs))
        return
    snapshot = load_snapshot(request.project, form.cleaned_data["snapshot"])
    for run in runs:
        try:
            check_again(run, snapshot, actor=request.user)
        except RefusedError as refusal:
            messages.error(request, refusal.message)
