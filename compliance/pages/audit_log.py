"""The audit log, and how far checkpoints and outside witnesses cover it."""

from typing import Any

from django import forms
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import NoReverseMatch, reverse
from django.utils.translation import gettext_lazy as _

from accounts.access import ProjectRequest, project_page
from accounts.models import Project, Role
from audit.models import AuditEvent
from audit.signing import public_keys
from compliance.event_titles import EVENT_TITLES
from compliance.log_search import search_log
from compliance.names import names_of
from grounding.models import StoredVerdict
from grounding.rule_titles import rule_title
from ingestion.anchoring.anchors import delay_of
from ingestion.anchoring.witnesses import Witnesses

PAGE_SIZE = 50
# The kinds of subject that have a page of the same name.
PAGES = ("run", "task", "snapshot", "document", "incident")


def _day(label: Any) -> forms.DateField:
    return forms.DateField(label=label, required=False, widget=forms.DateInput({"type": "date"}))


class SearchForm(forms.Form):
    text = forms.CharField(label=_("Words, id or hash"), required=False, max_length=500)
    person = forms.CharField(label=_("Person or key"), required=False, max_length=150)
    rule = forms.ChoiceField(label=_("Rule"), required=False)
    document = forms.CharField(label=_("Document"), required=False, max_length=255)
    since = _day(_("From the day"))
    until = _day(_("To the day"))

    def __init__(self, project: Project, data: Any) -> None:
        super().__init__(data)
        fired = StoredVerdict.objects.filter(run__project=project).values_list("rules", flat=True).distinct()
        rules = {rule for each in fired for rule in each} | {data.get("rule", "").replace("\0", "")} - {""}
        self.fields["rule"].choices = [("", "—"), *((rule, rule_title(rule)) for rule in sorted(rules))]  # type: ignore[attr-defined]


@project_page((Role.ADMIN, Role.AUDITOR, Role.PARTNER))
def audit_log(request: ProjectRequest) -> HttpResponse:
    project, form = request.project, SearchForm(request.project, request.GET)
    events = search_log(project, **form.cleaned_data) if form.is_valid() else project.events.none()
    page = Paginator(events, PAGE_SIZE).get_page(request.GET.get("page"))
    names = names_of(project, {reference for event in page for reference in (event.actor, event.subject)})
    anchors = project.anchors.filter(anchored_at__isnull=False)
    anchored = project.checkpoints.filter(sha256__in=anchors.values("digest")).order_by("last").last()
    context = {
        "form": form,
        "page": page,
        "rows": [_row(project, event, names) for event in page],
        "head": project.events.order_by("sequence").last(),
        "checkpoint": project.checkpoints.order_by("last").last(),
        "anchored": anchored,
        "anchors": anchors.filter(digest=anchored.sha256) if anchored else (),
        "witnesses": Witnesses.from_environment().methods,
        "delay": delay_of(project),
        "public_key": public_keys()[0],
    }
    return render(request, "compliance/audit_log.html", context)


def _row(project: Project, event: AuditEvent, names: dict[str, str]) -> dict[str, Any]:
    kind, _colon, pk = event.subject.partition(":")
    try:
        url = reverse(kind, args=[project.slug, pk]) if kind in PAGES else None
    except NoReverseMatch:
        url = None
    return {
        "event": event,
        "title": EVENT_TITLES.get(event.action),
        "actor": names.get(event.actor, "HCP"),
        "subject": names.get(event.subject) or (pk if kind == "snapshot" else f"{kind} {pk[:8]}"),
        "url": url,
    }
