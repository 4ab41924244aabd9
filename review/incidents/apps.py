from django.apps import AppConfig


class IncidentsConfig(AppConfig):
    name = "review.incidents"

    def ready(self) -> None:
        from review.incidents import mistakes, owners, regressions
        from review.signals import incident_recorded, run_admitted, run_announced

        incident_recorded.connect(lambda incident, **_: mistakes.note_mistake(incident), weak=False)
        incident_recorded.connect(lambda incident, **_: owners.tell_owner(incident), weak=False)
        run_admitted.connect(lambda run, **_: regressions.admit(run), weak=False)
        run_announced.connect(lambda run, **_: regressions.mark(run), weak=False)
