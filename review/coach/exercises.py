"""Putting an approved teaching item to the model, and letting the verifier mark its answer."""

from django.db import transaction
from django.utils.translation import gettext as _

from accounts.models import User
from audit.log import record
from core import jobs
from core.changes import changing
from core.errors import RefusedError
from grounding.generation.exercises import put_exercise
from grounding.policies import current_policy, load_policy
from grounding.runs.drafts import Draft
from grounding.runs.lifecycle import attempt
from grounding.runs.verdicts import judge
from grounding.verifier.verdict import Verdict
from inference.llm import LlmError, LlmSettings
from review.coach.models import Exercise, Lesson, Marking


def set_exercises(lesson: Lesson, *, actor: User) -> None:
    """Twice: unaided, and with the item as an example. The difference is what the item teaches."""
    if not LlmSettings.from_environment().is_set:
        raise RefusedError("no_llm", _("No language model is set up, so there is none to exercise."))
    with changing(lesson.project_id):
        lesson.refresh_from_db()
        if lesson.example is None:
            raise RefusedError("not_approved", _("A lawyer must approve this item first."))
        record(lesson.project_id, "lesson.exercised", lesson, actor=actor)
        for taught in (False, True):
            lesson.exercises.create(taught=taught).wake_worker()


def sit_exercise(exercise_id: str) -> None:
    with jobs.leased(Exercise, exercise_id) as exercise:
        if exercise is None:
            return
        lesson = exercise.lesson
        examples = [lesson.example] if exercise.taught and lesson.example else []
        try:
            answer = attempt(exercise, lambda: put_exercise(lesson.question, lesson.evidence, examples))
        except LlmError as error:
            answer = (error.code, error.message)
        with transaction.atomic():
            if not isinstance(answer, str):
                exercise.finish(answer)
            elif exercise.finish(answer=answer) and answer:
                Marking.objects.create(exercise=exercise).wake_worker()


def mark_exercise(exercise_id: str) -> None:
    with jobs.leased(Marking, exercise_id) as marking:
        if marking is None:
            return
        lesson, answer = marking.exercise.lesson, marking.exercise.answer
        run, policy = lesson.run, load_policy(current_policy(lesson.project).pk)
        run.question = lesson.question
        verdict = attempt(marking, lambda: judge(run, Draft(answer), policy))
        if isinstance(verdict, Verdict):
            passed = verdict.passed and answer.strip() != lesson.wrong.strip()
            marking.finish(passed=passed, rules=sorted({finding.rule for finding in verdict.findings}))
        else:
            marking.finish(verdict)
