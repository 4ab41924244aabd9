from django.apps import AppConfig

from review.receivers import on
from review.signals import incident_recorded


class CoachConfig(AppConfig):
    name = "review.coach"

    def ready(self) -> None:
        on(incident_recorded, "incident", "review.coach.lessons.draft_lesson")
