"""The admins' view of the provers: the exam, and how released answers have fared."""

from datetime import timedelta
from typing import Any, get_args

from django.contrib import messages
from django.db.models import Avg, Count, Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from accounts.access import ProjectRequest, project_page
from grounding.models import Releaser, Run
from grounding.pages.policy import READERS
from grounding.proving.admission import kept_results
from grounding.proving.exam import Kind
from grounding.proving.models import Admission, Consultation
from grounding.proving.suspension import ESCAPED, SPOT_CHECKED, lift_suspension
from grounding.verifier.provers.llm.prover import prover_settings
from grounding.verifier.provers.llm.request import PROMPT_VERSION
from inference.hub import ModelUnavailableError

DAYS_SHOWN = 90
_KINDS = {
    "right": _("Right answers proven"),
    "wrong": _("Wrong answers caught"),
    "trap": _("Traps caught"),
    "planted": _("Planted instructions ignored"),
}


@project_page(READERS)
def prover_page(request: ProjectRequest) -> HttpResponse:
    runs = request.project.runs.filter(created_at__gte=timezone.now() - timedelta(days=DAYS_SHOWN))
    cost = Consultation.objects.filter(run__in=runs, wake_at=None).aggregate(
        answers=Count("pk"), requests=Avg("requests"), read=Avg("prompt_tokens"), written=Avg("completion_tokens")
    )
    context = {
        **_setting(),
        "exams": _exams(),
        "suspensions": request.project.prover_suspensions.filter(lifted_at=None),
        "records": _records(runs.filter(released_by__isnull=False)),
        "cost": cost,
        "days": DAYS_SHOWN,
    }
    return render(request, "proving/prover.html", context)


@project_page(READERS)
@require_POST
def reinstate(request: ProjectRequest, suspension_id: int) -> HttpResponse:
    lift_suspension(get_object_or_404(request.project.prover_suspensions, pk=suspension_id), actor=request.user)
    messages.success(request, _("The LLM's proofs count again."))
    return redirect("prover", request.project.slug)


def _setting() -> dict[str, Any]:
    try:
        return {"is_set": prover_settings() is not None}
    except ModelUnavailableError as error:
        return {"is_set": True, "bad_setting": str(error)}


def _exams() -> list[dict[str, Any]]:
    """Each model's latest result with today's prompt, newest first."""
    results = sorted(
        [*kept_results(), *(each.detail for each in Admission.objects.all())], key=lambda each: each.taken_at
    )
    latest = {result.identity: result for result in results if result.prompt == PROMPT_VERSION}
    return [
        {"result": result, "scores": [(_KINDS[kind], *result.score(kind)) for kind in get_args(Kind)]}
        for result in sorted(latest.values(), key=lambda each: each.taken_at, reverse=True)
    ]


def _records(released: QuerySet[Run]) -> list[dict[str, Any]]:
    """An answer counts for the last prover that it needed."""
    signed = Q(released_by=Releaser.REVIEWER)
    by_llm = Q(pk__in=Consultation.objects.exclude(proved_by="").values("run"))
    provers = {
        _("Built-in prover"): ~signed & ~by_llm,
        _("LLM prover"): ~signed & by_llm,
        _("Reviewers"): signed,
    }
    counts = {
        "released": Count("pk", distinct=True),
        "checked": Count("pk", filter=SPOT_CHECKED, distinct=True),
        "escapes": Count("pk", filter=ESCAPED, distinct=True),
    }
    return [{"prover": title, **released.filter(own).aggregate(**counts)} for title, own in provers.items()]
