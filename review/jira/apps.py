from django.apps import AppConfig


class JiraConfig(AppConfig):
    name = "review.jira"

    def ready(self) -> None:
        from review.incidents.signals import incident_advanced
        from review.jira.tickets import follow_incident, open_ticket
        from review.signals import incident_recorded

        incident_recorded.connect(lambda incident, **_: open_ticket(incident), weak=False)
        incident_advanced.connect(lambda incident, **_: follow_incident(incident), weak=False)
