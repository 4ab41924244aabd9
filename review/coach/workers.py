from celery import shared_task

from review.coach import checking, exercises


@shared_task
def sit_exercise(exercise_id: str) -> None:
    exercises.sit_exercise(exercise_id)


@shared_task(time_limit=600)
def mark_exercise(exercise_id: str) -> None:
    exercises.mark_exercise(exercise_id)


@shared_task(time_limit=600)
def check_lesson(check_id: str) -> None:
    checking.check_lesson(check_id)
