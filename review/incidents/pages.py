from typing import Any
from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.forms import model_to_dict
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.access import ADMINS, WORKERS, ProjectRequest, project_page
from accounts.models import Role
from core.errors import RefusedError
from core.marking import marked
from grounding.models import Releaser
from grounding.rule_titles import rule_title
from grounding.runs.drafts import Draft
from grounding.runs.lifecycle import load_run
from ingestion.models import SnapshotStatus
from review.configuration import reason_codes
from review.decisions.findings import place_of
from review.incidents.closing import close_incident, dismiss_incident, latest_pass, passing_regression, undo_dismissal
from review.incidents.filters import IncidentFilter
from review.incidents.forms import DismissalForm, IncidentForm, OwnersForm
from review.incidents.lookup import incidents_of, load_incident, method_for, passage_of, wrong_verdict
from review.incidents.models import Incident, Stage
from review.incidents.owners import owners_of, set_owners
from review.incidents.regressions import start_regression
from review.incidents.reporting import amend_incident, report_escape

PAGE_SIZE = 50
OFFERED_SNAPSHOTS = 200
CLOSERS = (Role.COUNSEL, Role.PARTNER, Role.ENGINEER, Role.ADMIN)
DISMISSERS = (Role.COUNSEL, Role.PARTNER, Role.ADMIN)


@project_page()
def incident_list(request: ProjectRequest) -> HttpResponse:
    wanted = IncidentFilter(request.GET)
    incidents = wanted.apply(incidents_of(request.project)).select_related("mistake", "ticket").order_by("-created_at")
    page = Paginator(incidents, PAGE_SIZE).get_page(request.GET.get("page"))
    reasons = {reason.code: reason for reason in reason_codes(request.project.pk)}
    owners = owners_of(request.project.pk)
    rows = [(each, reasons.get(each.reason_code, each.reason_code), owners.get(each.stage)) for each in page]
    context = {"wanted": wanted, "page": page, "rows": rows, "reasons": reasons.values()}
    return render(request, "incidents/incidents.html", context)


@project_page(write=WORKERS)
def incident_page(request: ProjectRequest, incident_id: int) -> HttpResponse:
    incident = load_incident(request.project, incident_id)
    form = IncidentForm(incident.run, request.POST or None, model_to_dict(incident))
    if form.is_valid():
        amend_incident(incident, **form.cleaned_data, actor=request.user)
        messages.success(request, _("Saved."))
        return redirect("incident", request.project.slug, incident.pk)
    context = {
        "incident": incident,
        "form": form,
        "reason": next((each for each in reason_codes(request.project.pk) if each.code == incident.reason_code), ""),
        "owner": owners_of(request.project.pk).get(incident.stage),
        "may_work": request.membership.has(*WORKERS),
        "may_close": request.membership.has(*CLOSERS),
        "may_dismiss": request.membership.has(*DISMISSERS),
        "dismissal_form": DismissalForm(),
    }
    return render(request, "incidents/incident.html", context | _what_went_wrong(incident) | _regressions(incident))


def _what_went_wrong(incident: Incident) -> dict[str, Any]:
    wrong = wrong_verdict(incident)
    findings = wrong.detail.findings
    right = incident.decision and incident.decision.verdict
    return {
        "pieces": marked(wrong.answer, [(each.start, each.end, "wrong") for each in findings if not each.field]),
        "wrong_fields": _fields_at_issue(incident, wrong.draft),
        "findings": [(rule_title(finding.rule), finding) for finding in findings],
        "right": right,
        "right_fields": right and _fields_at_issue(incident, right.draft),
        "passage": passage_of(incident),
    }


def _fields_at_issue(incident: Incident, stored_draft: object) -> list[Any]:
    fields = Draft.from_json(stored_draft).fields
    return [field for field in fields if field.name == incident.field] or list(fields)


def _regressions(incident: Incident) -> dict[str, Any]:
    newer = incident.project.snapshots.filter(
        status=SnapshotStatus.SEALED, created_at__gte=incident.run.snapshot.created_at
    )
    regressions = list(incident.regressions.select_related("run", "policy").order_by("-pk"))
    return {
        "method": method_for(incident),
        "regressions": regressions,
        "is_busy": any(not (each.run or each).is_finished for each in regressions),
        "passed": passing_regression(incident),
        "has_passed_before": latest_pass(incident) is not None,
        "snapshots": newer.order_by("created_at").values_list("pk", flat=True)[:OFFERED_SNAPSHOTS],
    }


@project_page(write=WORKERS)
@require_POST
def regress(request: ProjectRequest, incident_id: int) -> HttpResponse:
    incident = load_incident(request.project, incident_id)
    start_regression(incident, actor=request.user, snapshot_id=request.POST.get("snapshot", ""))
    return redirect("incident", request.project.slug, incident_id)


@project_page(write=CLOSERS)
@require_POST
def close(request: ProjectRequest, incident_id: int) -> HttpResponse:
    close_incident(load_incident(request.project, incident_id), actor=request.user)
    return redirect("incident", request.project.slug, incident_id)


@project_page(write=DISMISSERS)
@require_POST
def dismiss(request: ProjectRequest, incident_id: int) -> HttpResponse:
    form = DismissalForm(request.POST)
    reason = form.cleaned_data["reason"] if form.is_valid() else ""
    dismiss_incident(load_incident(request.project, incident_id), reason, actor=request.user)
    return redirect("incident", request.project.slug, incident_id)


@project_page(write=DISMISSERS)
@require_POST
def reopen(request: ProjectRequest, incident_id: int) -> HttpResponse:
    undo_dismissal(load_incident(request.project, incident_id), actor=request.user)
    return redirect("incident", request.project.slug, incident_id)


@project_page(WORKERS, write=WORKERS)
def escape(request: ProjectRequest, run_id: UUID) -> HttpResponse:
    run = load_run(request.project, run_id)
    initial: dict[str, Any] = {"stage": Stage.REVIEW if run.released_by == Releaser.REVIEWER else Stage.RULE}
    if place := run.release and place_of(run.release.detail):
        initial |= {"document": place.source, "article": place.article}
    form = IncidentForm(run, request.POST or None, initial)
    if form.is_valid():
        try:
            return redirect(
                "incident", request.project.slug, report_escape(run, **form.cleaned_data, actor=request.user).pk
            )
        except RefusedError as refusal:
            form.add_error(None, refusal.message)
    return render(request, "incidents/escape.html", {"run": run, "form": form})


@project_page(ADMINS)
def stage_owners(request: ProjectRequest) -> HttpResponse:
    form = OwnersForm(request.project, request.POST or None, owners_of(request.project.pk))
    if form.is_valid():
        set_owners(request.project, form.cleaned_data, actor=request.user)
        return redirect("incidents", request.project.slug)
    explanation = _("Each owner is told of the incidents that arise in their stage.")
    return render(request, "form_page.html", {"form": form, "title": _("Stage owners"), "explanation": explanation})
