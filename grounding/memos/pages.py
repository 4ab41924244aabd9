from typing import Any
from uuid import UUID

from django import forms
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST, require_safe

from accounts.access import WORKERS, ProjectRequest, project_page
from core.errors import RefusedError
from core.marking import marked
from grounding.memos import checks
from grounding.memos.checking.comments import SEVERITY_TITLES, Comment
from grounding.memos.checking.statements import LONGEST_MEMO
from grounding.memos.erasure import erase_check
from grounding.memos.models import Check
from grounding.pages.scope_form import ScopeForm

CHECKS_A_PAGE = 25
_CONTEXT = 80  # characters on each side of the words commented on


class CheckForm(ScopeForm):
    file = forms.FileField(label=_("Word or PDF file"), max_length=255, required=False)
    text = forms.CharField(
        label=_("Or paste its text"),
        max_length=LONGEST_MEMO,
        required=False,
        widget=forms.Textarea({"rows": 5, "class": "legal"}),
    )


@project_page(WORKERS, write=WORKERS)
def check_list(request: ProjectRequest) -> HttpResponse:
    form = CheckForm(request.project, request.POST or None, request.GET.dict())
    form.files = request.FILES
    if form.is_valid():
        asked = form.cleaned_data
        scope = [UUID(asked["document"])] if asked["document"] else []
        try:
            name, file = checks.memo_given(asked["file"], asked["text"])
            check = checks.submit_check(request.project, asked["snapshot"], name, file, actor=request.user, scope=scope)
        except RefusedError as refusal:
            form.add_error(None, refusal.message)
        else:
            return redirect("check", request.project.slug, check.pk)
    earlier = checks.checks_of(request.project).defer("content").select_related("user", "api_key")
    page = Paginator(earlier.order_by("-created_at"), CHECKS_A_PAGE).get_page(request.GET.get("page"))
    return render(request, "memos/checks.html", {"form": form, "page": page})


@project_page(WORKERS)
@require_safe
def check_page(request: ProjectRequest, check_id: UUID) -> HttpResponse:
    check = checks.load_check(request.project, check_id)
    report = check.report
    context = {
        "check": check,
        "problems": [_shown(check, comment) for comment in report.problems],
        "unchecked": [_shown(check, comment) for comment in report.unchecked],
        "errors": sum(comment.severity == "error" for comment in report.comments),
        "warnings": sum(comment.severity == "warning" for comment in report.comments),
        "may_erase": _may_erase(request, check),
    }
    return render(request, "memos/check.html", context)


def _shown(check: Check, comment: Comment) -> dict[str, Any]:
    first, last = comment.sentence
    start, end = max(first, comment.start - _CONTEXT), min(last, comment.end + _CONTEXT)
    style = "wrong" if comment.severity == "error" else "doubted"
    pieces = marked(check.text, [(comment.start, comment.end, style)], start, end)
    return {"comment": comment, "pieces": pieces, "title": SEVERITY_TITLES[comment.severity]}


def _may_erase(request: ProjectRequest, check: Check) -> bool:
    return check.user_id == request.user.pk or request.membership.is_admin


@project_page(WORKERS)
@require_safe
def download(request: ProjectRequest, check_id: UUID) -> HttpResponse:
    return checks.word_file(checks.load_check(request.project, check_id), None)


@project_page(WORKERS, write=WORKERS)
@require_POST
def refer(request: ProjectRequest, check_id: UUID) -> HttpResponse:
    checks.refer_to_review(checks.load_check(request.project, check_id), actor=request.user)
    return redirect("check", request.project.slug, check_id)


@project_page(WORKERS, write=WORKERS)
@require_POST
def erase(request: ProjectRequest, check_id: UUID) -> HttpResponse:
    check = checks.load_check(request.project, check_id)
    if not _may_erase(request, check):
        raise PermissionDenied
    erase_check(check, actor=request.user)
    return redirect("checks", request.project.slug)


urlpatterns = [
    path("checks/", check_list, name="checks"),
    path("checks/<uuid:check_id>/", check_page, name="check"),
    path("checks/<uuid:check_id>/docx/", download, name="check-download"),
    path("checks/<uuid:check_id>/refer/", refer, name="check-refer"),
    path("checks/<uuid:check_id>/erase/", erase, name="check-erase"),
]
