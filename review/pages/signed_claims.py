"""The claims that are not asked again, and taking a signature back."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.access import ProjectRequest, project_page
from grounding.models import RunStatus
from review.memory.withdrawing import may_withdraw, withdraw_signature
from review.tasks.levels import REVIEWERS

PAGE_SIZE = 30


@project_page()
def signed_claims(request: ProjectRequest) -> HttpResponse:
    """`?task=` keeps to the claims that a task's run rests on."""
    claims = request.project.signed_claims.all()
    if (task := request.GET.get("task", "")[:18]).isdecimal():
        claims = claims.filter(pk__in=claims.filter(runs__tasks=int(task)).values("pk"))
    claims = claims.annotate(released=Count("runs", filter=Q(runs__status=RunStatus.RELEASED)))
    claims = claims.select_related("decision__verdict", "decision__task", "withdrawn_by")
    claims = claims.prefetch_related("decision__task__signatures__signer").order_by("-pk")
    page = Paginator(claims, PAGE_SIZE).get_page(request.GET.get("page"))
    rows = [(each, may_withdraw(each, request.membership)) for each in page]
    return render(request, "review/signed_claims.html", {"page": page, "rows": rows})


@project_page(write=REVIEWERS)
@require_POST
def withdraw(request: ProjectRequest, signed_id: int) -> HttpResponse:
    count = withdraw_signature(get_object_or_404(request.project.signed_claims, pk=signed_id), actor=request.user)
    messages.success(request, _("The signature is withdrawn. Answers withdrawn with it: %d.") % count)
    return redirect("signed-claims", request.project.slug)
