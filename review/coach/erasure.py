"""What a purge takes from the coach."""

from collections.abc import Callable, Iterable

from accounts.models import Project
from grounding.generation.models import Example
from review.coach.models import PARTS, Exercise, Lesson, LessonStatus


def erase_lessons(project: Project, is_tainted: Callable[[Iterable[str]], bool], gone: str) -> None:
    """Call once the runs are erased. A lesson goes with its run, and also if a lawyer wrote the document into it."""
    for lesson in project.lessons.select_related("run").iterator():
        if lesson.run.draft["answer"] == gone or is_tainted([getattr(lesson, name) for name in PARTS]):
            Example.objects.filter(pk=lesson.example_id).delete()
            Lesson.objects.filter(pk=lesson.pk).update(status=LessonStatus.RETIRED, **dict.fromkeys(PARTS, gone))
            Exercise.objects.filter(lesson=lesson).exclude(answer="").update(answer=gone)
