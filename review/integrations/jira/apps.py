from django.apps import AppConfig

from review.incidents.signals import incident_advanced, incident_dismissed
from review.receivers import on
from review.signals import incident_recorded


class JiraConfig(AppConfig):
    name = "review.integrations.jira"

    def ready(self) -> None:
        on(incident_recorded, "incident", "review.integrations.jira.tickets.open_ticket")
        for signal in (incident_advanced, incident_dismissed):
            on(signal, "incident", "review.integrations.jira.tickets.follow_incident")
