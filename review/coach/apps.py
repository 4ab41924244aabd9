from django.apps import AppConfig


class CoachConfig(AppConfig):
    name = "review.coach"

    def ready(self) -> None:
        from review.coach.lessons import draft_lesson
        from review.signals import incident_recorded

        incident_recorded.connect(lambda incident, **_: draft_lesson(incident), weak=False)
