"""What a purge takes from teaching items."""

from collections.abc import Callable, Iterable

from accounts.models import Project
from review.coach.models import PARTS, Exercise, Lesson, LessonStatus


def erase_lessons(project: Project, is_tainted: Callable[[Iterable[str]], bool], gone: str) -> None:
    """Call once the runs are erased. A lesson goes with its run, and also if a lawyer wrote the document into it."""
    for lesson in project.lessons.select_related("run").iterator():
        if lesson.run.draft["answer"] == gone or is_tainted([getattr(lesson, name) for name in PARTS]):
            lesson.leave_prompts()
            Lesson.objects.filter(pk=lesson.pk).update(status=LessonStatus.RETIRED, **dict.fromkeys(PARTS, gone))
            Exercise.objects.filter(lesson=lesson).exclude(answer="").update(answer=gone)
