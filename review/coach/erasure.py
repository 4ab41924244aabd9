"""What a purge takes from teaching items, and from the mistakes behind them."""

from collections.abc import Callable, Iterable

from accounts.models import Project
from grounding.generation.models import Example
from review.coach.models import PARTS, Exercise, Lesson, LessonStatus
from review.incidents.models import Mistake


def erase_lessons(project: Project, is_tainted: Callable[[Iterable[str]], bool], gone: str) -> None:
    """Call once the runs are erased. A lesson goes with its run, and also if a lawyer wrote the document into it."""
    Mistake.objects.filter(incident__project=project, incident__run__draft__answer=gone).update(expected="", written="")
    for lesson in project.lessons.select_related("run").iterator():
        if lesson.run.draft["answer"] == gone or is_tainted([getattr(lesson, name) for name in PARTS]):
            Example.objects.filter(pk=lesson.example_id).delete()
            Lesson.objects.filter(pk=lesson.pk).update(status=LessonStatus.RETIRED, **dict.fromkeys(PARTS, gone))
            Exercise.objects.filter(lesson=lesson).exclude(answer="").update(answer=gone)
