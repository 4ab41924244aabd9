from django import forms
from django.core.paginator import Paginator
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST
from django_stubs_ext import StrOrPromise

from accounts.access import WORKERS, ProjectRequest, project_page
from accounts.models import Role
from core.errors import RefusedError
from grounding.policies import current_policy
from grounding.rule_titles import rule_title
from inference.llm import LlmSettings
from review.coach.datasets import export_dataset
from review.coach.exercises import set_exercises
from review.coach.lessons import retire_lesson, submit_lesson
from review.coach.models import Lesson, LessonCheck, LessonStatus
from review.coach.refitting import adopt_refit

PAGE_SIZE = 50
SHOWN_EXERCISES = SHOWN_REFITS = 10
LONGEST_PART = 4000
LAWYERS = (Role.COUNSEL, Role.PARTNER)
EXPORTERS = (Role.ADMIN, Role.ENGINEER, Role.PARTNER)


class Text(forms.CharField):
    """Browsers send a line break as two characters."""

    def __init__(self, label: StrOrPromise, rows: int) -> None:
        super().__init__(label=label, max_length=LONGEST_PART, widget=forms.Textarea(attrs={"rows": rows}))

    def to_python(self, value: str | None) -> str:
        return str(super().to_python(value)).replace("\r\n", "\n")


class LessonForm(forms.Form):
    question = Text(_("Question"), 2)
    evidence = Text(_("Evidence"), 4)
    right = Text(_("The right answer"), 3)
    reason = Text(_("Why the wrong answer does not follow"), 3)


def load_lesson(request: ProjectRequest, lesson_id: int) -> Lesson:
    return get_object_or_404(request.project.lessons, pk=lesson_id)


def _tabs(request: ProjectRequest) -> list[tuple[LessonStatus, int]]:
    counts = dict(request.project.lessons.values_list("status").annotate(Count("pk")))
    return [(status, counts.get(status, 0)) for status in LessonStatus]


@project_page()
def lesson_list(request: ProjectRequest) -> HttpResponse:
    status = request.GET.get("status") if request.GET.get("status") in LessonStatus.values else LessonStatus.DRAFT
    lessons = request.project.lessons.filter(status=status).select_related("incident").order_by("-pk")
    page = Paginator(lessons, PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "coach/lessons.html", {"page": page, "status": status, "tabs": _tabs(request)})


@project_page(write=LAWYERS)
def lesson_page(request: ProjectRequest, lesson_id: int) -> HttpResponse:
    lesson = load_lesson(request, lesson_id)
    check = LessonCheck.objects.filter(lesson=lesson, approver__isnull=False).first()
    form = LessonForm(request.POST or None, initial=forms.model_to_dict(lesson) | (check.parts if check else {}))
    if form.is_valid():
        try:
            submit_lesson(lesson, **form.cleaned_data, overrules="overrules" in request.POST, actor=request.user)
        except RefusedError as refusal:
            form.add_error(None, refusal.message)
        else:
            return redirect("lesson", request.project.slug, lesson.pk)
    exercises = lesson.exercises.select_related("marking").order_by("-pk")[:SHOWN_EXERCISES]
    marked = [(exercise, getattr(exercise, "marking", None)) for exercise in exercises]
    context = {
        "lesson": lesson,
        "form": form,
        "check": check,
        "exercises": [(each, mark, mark and [rule_title(rule) for rule in mark.rules]) for each, mark in marked],
        "is_busy": any(not (marking or exercise).is_finished for exercise, marking in marked),
        "has_llm": LlmSettings.from_environment().is_set,
        "is_lawyer": request.membership.has(*LAWYERS),
        "may_work": request.membership.has(*WORKERS),
    }
    return render(request, "coach/lesson.html", context)


@project_page(write=LAWYERS)
@require_POST
def retire(request: ProjectRequest, lesson_id: int) -> HttpResponse:
    retire_lesson(load_lesson(request, lesson_id), actor=request.user)
    return redirect("coach", request.project.slug)


@project_page(write=WORKERS)
@require_POST
def exercise(request: ProjectRequest, lesson_id: int) -> HttpResponse:
    set_exercises(load_lesson(request, lesson_id), actor=request.user)
    return redirect("lesson", request.project.slug, lesson_id)


@project_page()
def training(request: ProjectRequest) -> HttpResponse:
    context = {
        "tabs": _tabs(request),
        "may_export": request.membership.has(*EXPORTERS),
        "refits": request.project.refits.select_related("adopted_as").order_by("-pk")[:SHOWN_REFITS],
        "policy": current_policy(request.project),
    }
    return render(request, "coach/training.html", context)


@project_page(write=EXPORTERS)
@require_POST
def dataset(request: ProjectRequest, layout: str) -> HttpResponse:
    content = export_dataset(request.project, layout, actor=request.user)
    if not content:
        raise RefusedError("empty", str(_("No decision gives data of this kind yet.")))
    headers = {"Content-Disposition": content_disposition_header(True, f"{request.project.slug}-{layout}.jsonl")}
    return HttpResponse(content, content_type="application/jsonl; charset=utf-8", headers=headers)


@project_page()
@require_POST
def adopt(request: ProjectRequest, refit_id: int) -> HttpResponse:
    adopt_refit(get_object_or_404(request.project.refits, pk=refit_id), actor=request.user)
    return redirect("coach-training", request.project.slug)
