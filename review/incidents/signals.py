from django.dispatch import Signal

# Each is sent with `incident`, inside the change's transaction.
# A regression run of it has a result, or it is open again.
incident_advanced = Signal()
incident_dismissed = Signal()
