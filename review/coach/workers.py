from celery import shared_task

from review.coach import exercises


@shared_task
def sit_exercise(exercise_id: str) -> None:
    exercises.sit_exercise(exercise_id)


@shared_task(time_limit=600)
def mark_exercise(exercise_id: str) -> None:
    exercises.mark_exercise(exercise_id)
