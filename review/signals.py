"""Where other apps join in. Each is sent inside the change's transaction, with the project locked."""

from django.dispatch import Signal

# run: a new run that the desk has let in. A receiver may still raise RefusedError.
run_admitted = Signal()
# run: it was released, rejected, withdrawn, failed or found no evidence.
run_announced = Signal()
# incident, actor
incident_recorded = Signal()
# decision
task_decided = Signal()
