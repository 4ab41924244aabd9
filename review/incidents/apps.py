from django.apps import AppConfig

from review.receivers import on
from review.signals import incident_recorded, run_admitted, run_announced


class IncidentsConfig(AppConfig):
    name = "review.incidents"

    def ready(self) -> None:
        on(incident_recorded, "incident", "review.incidents.mistakes.note_mistake")
        on(incident_recorded, "incident", "review.incidents.owners.tell_owner")
        on(run_admitted, "run", "review.incidents.regressions.admit")
        on(run_announced, "run", "review.incidents.regressions.mark")
