from django.dispatch import Signal

# incident: a regression run of it has a result. Sent inside the change's transaction.
incident_advanced = Signal()
