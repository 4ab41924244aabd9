"""L3 and L4 tasks: the history that opened them, and the forms that conclude them."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from django.db.models import Count
from django.utils.translation import gettext as _

from accounts.access import ProjectRequest
from core.errors import RefusedError
from review.configuration import reason_codes
from review.decisions.signing import standing_signatures
from review.incidents.models import Stage
from review.models import Decision, Task, TaskKind, UnsentForm
from review.oversight.inquiries import Action, Plan, conclude_on_document, sign_plan, signed_plan
from review.oversight.repeated_faults import incidents_behind
from review.pages.forms import ActionFormSet, ConclusionForm, DocumentInquiryForm, valid

MOST_INCIDENTS = 50


def inquiry_context(task: Task, unsent: Sequence[UnsentForm], *, was_refused: bool) -> dict[str, Any]:
    """The forms start from the first draft among the `unsent`, unless a plan has been signed since it was typed."""
    signed_at = max((signature.created_at for signature in standing_signatures(task)), default=task.created_at)
    drafts = [form for form in unsent if form.values.keys() - {"note"}]
    typed = next((form.values for form in drafts if form.updated_at > signed_at), None)
    incidents = incidents_behind(task)
    reasons = {code.code: str(code) for code in reason_codes(task.project_id)}
    latest = incidents.select_related("run__verdict", "document", "decision", "reporter").order_by("-pk")

    def tally(column: str, labels: dict[str, Any]) -> list[tuple[str, int]]:
        counts = incidents.values_list(column).annotate(count=Count("*")).order_by("-count", column)[:5]
        return [(labels.get(value, value) or "—", count) for value, count in counts]

    context: dict[str, Any] = {
        "incidents": [(each, reasons.get(each.reason_code, each.reason_code)) for each in latest[:MOST_INCIDENTS]],
        "overtaken": [form for form in drafts if form.updated_at <= signed_at],
        "shows_errors": was_refused,
        "incident_count": incidents.count(),
        "suspensions": task.suspensions.select_related("document", "ordered_by"),
        "items": task.actions.select_related("owner").order_by("due_on", "pk"),
    }
    if task.kind == TaskKind.DOCUMENT:
        return context | {"form": _document_form(task, typed)}
    tallies = [
        (_("By reason"), tally("reason_code", reasons)),
        (_("By stage"), tally("stage", dict(Stage.choices))),
        (_("By document"), tally("document__name", {})),
    ]
    form, actions = _plan_forms(task, typed)
    return context | {"form": form, "actions": actions, "tallies": tallies, "plan": signed_plan(task)}


def conclude(request: ProjectRequest, task: Task, act: dict[str, Any]) -> Decision | None:
    if task.kind == TaskKind.DOCUMENT:
        values = valid(_document_form(task, request.POST))
        return conclude_on_document(task, act["revision"], actor=request.user, **values)
    form, formset = _plan_forms(task, request.POST.dict())
    conclusion = valid(form)["conclusion"]
    if not formset.is_valid():
        raise RefusedError("invalid", _("Each action item needs its text, an owner and a date."), 400)
    rows = [row.cleaned_data for row in formset if row.cleaned_data and not row.cleaned_data["DELETE"]]
    plan = Plan(conclusion, tuple(Action(row["text"], row["owner"].pk, row["due_on"]) for row in rows))
    return sign_plan(task, act["revision"], plan, actor=request.user)


def _document_form(task: Task, typed: Mapping[str, Any] | None) -> DocumentInquiryForm:
    return DocumentInquiryForm(typed, task.document.document_type if task.document else "")


def _plan_forms(task: Task, typed: Mapping[str, Any] | None) -> tuple[ConclusionForm, Any]:
    plan = signed_plan(task) or Plan("", ())
    rows = typed if typed and "form-TOTAL_FORMS" in typed else None
    actions = ActionFormSet(rows, initial=list(map(asdict, plan.actions)), form_kwargs={"project": task.project})
    return ConclusionForm(typed, initial={"conclusion": plan.conclusion}), actions
