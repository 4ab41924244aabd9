from django.apps import AppConfig

from review.incidents.signals import incident_dismissed
from review.receivers import on
from review.signals import incident_recorded


class CoachConfig(AppConfig):
    name = "review.coach"

    def ready(self) -> None:
        on(incident_recorded, "incident", "review.coach.lessons.draft_lesson")
        on(incident_dismissed, "incident", "review.coach.lessons.retire_lesson_of")
