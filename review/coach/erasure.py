"""What a purge takes from teaching items."""

from collections.abc import Callable
from typing import Any

from grounding.runs.drafts import GONE
from ingestion.models import Document
from review.coach.models import PARTS, Exercise, Lesson, LessonCheck, LessonStatus


def erase_lessons(document: Document, has_traces: Callable[[Any], bool]) -> None:
    """Call once the runs are erased. A lesson goes with its run, and also if a lawyer wrote the document into it."""
    for lesson in document.project.lessons.select_related("run", "incident").iterator():
        derives = lesson.run.draft["answer"] == GONE or lesson.incident.document_id == document.pk
        if derives or has_traces([getattr(lesson, name) for name in PARTS]):
            lesson.leave_prompts()
            Lesson.objects.filter(pk=lesson.pk).update(status=LessonStatus.RETIRED, **dict.fromkeys(PARTS, GONE))
            Exercise.objects.filter(lesson=lesson).exclude(answer="").update(answer=GONE)
    for check in LessonCheck.objects.filter(lesson__project=document.project_id).select_related("lesson"):
        if check.lesson.wrong == GONE or has_traces([check.parts, check.findings]):
            check.delete()
